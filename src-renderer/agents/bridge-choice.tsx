import { type ReactElement, useId } from 'react';
import type { AgentView, ChosenServer, Scope } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { Choice } from '../parts/choice.tsx';

interface BridgeChoiceProps {
  agent: AgentView;
  server: ChosenServer;
  scope: Scope;
}

/** For an agent whose settings file cannot hold the server's address. */
export function BridgeChoice({ agent, server, scope }: BridgeChoiceProps): ReactElement | null {
  const { run, dispatch } = useFlow();
  const group = useId();
  const { name, transports, remoteAdvice } = agent;
  const lacksForm = server.transports.some((transport) => transport !== 'stdio' && !transports.includes(transport));
  if (!lacksForm || !transports.includes('stdio') || scope !== 'user') return null;
  const choose = (bridge: boolean): void => dispatch({ type: 'choose-setup', choices: { bridge } });
  const hasBridge = run.setup.bridge === true;
  return (
    <fieldset className="below-row stack tight">
      <legend>
        {name}’s settings file takes no {transports.length > 1 ? 'address of this older kind (SSE)' : 'web address'}.
      </legend>
      <Choice
        group={group}
        isOn={!hasBridge}
        help={remoteAdvice ?? 'Look for a remote server in its own settings.'}
        onChange={() => choose(false)}
      >
        I will add it in {name} myself
      </Choice>
      <Choice
        group={group}
        isOn={hasBridge}
        help="A small program, mcp-remote, relays to the address. It also carries a key."
        onChange={() => choose(true)}
      >
        Install a bridge on this computer
      </Choice>
    </fieldset>
  );
}
