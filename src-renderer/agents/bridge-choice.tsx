import { type ReactElement, useId } from 'react';
import type { AgentView, ChosenServer, Scope } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';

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
  const option = (bridge: boolean, label: string, help: string): ReactElement => (
    <label className="choice">
      <input
        type="radio"
        name={group}
        checked={(run.setup.bridge === true) === bridge}
        onChange={() => dispatch({ type: 'choose-setup', choices: { bridge } })}
      />
      <span>
        {label}
        <span className="help">{help}</span>
      </span>
    </label>
  );
  return (
    <fieldset className="below-row stack tight">
      <legend>
        {name}’s settings file takes no {transports.length > 1 ? 'address of this older kind (SSE)' : 'web address'}.
      </legend>
      {option(
        false,
        `I will add it in ${name} myself`,
        remoteAdvice ?? 'Look for a remote server in its own settings.',
      )}
      {option(
        true,
        'Install a bridge on this computer',
        'A small program, mcp-remote, relays to the address. It also carries a key.',
      )}
    </fieldset>
  );
}
