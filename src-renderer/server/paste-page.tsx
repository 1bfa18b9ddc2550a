import { useMutation } from '@tanstack/react-query';
import { type DragEvent, type ReactElement, useId, useState } from 'react';
import type { Draft, Given } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/context.ts';
import type { StepOf } from '../flow/steps.ts';
import { ProblemNotice } from '../parts/notice.tsx';
import { Page } from '../shell/page.tsx';
import { call, problemOf } from '../state/bridge.ts';

const BLANK: Draft = { name: '', transport: 'stdio', target: { text: '' }, args: [], pairs: [] };
const EXAMPLE = '{ "mcpServers": { "notes": { "command": "npx", "args": ["-y", "notes-mcp"] } } }';
/** Just past what main accepts in any encoding, so that it can say so. */
const MAX_DROPPED_BYTES = (4 << 20) + 4;
/** Patchbay's guesses, which the user can overrule. */
const GUESSES = ['not-a-server', 'not-a-server-address'];

export function PastePage({ step }: { step: StepOf<'paste'> }): ReactElement {
  const { dispatch } = useFlow();
  const [isOver, setOver] = useState(false);
  const helpId = useId();
  const read = useMutation({
    async mutationFn({ source, asGiven }: Omit<Given<'readSource'>, 'source'> & { source: string | File }) {
      if (typeof source === 'string') return call('readSource', { source, asGiven });
      return call('readSource', {
        source: new Uint8Array(await source.slice(0, MAX_DROPPED_BYTES).arrayBuffer()),
        asGiven,
      });
    },
    onSuccess: (recipes) => dispatch({ type: 'read', recipes }),
  });

  function drop(event: DragEvent): void {
    const [file] = event.dataTransfer.files;
    setOver(false);
    if (!file) return;
    event.preventDefault();
    read.mutate({ source: file });
  }

  const problem = read.error && problemOf(read.error);
  const overrule = problem && GUESSES.includes(problem.code) && (
    <button type="button" onClick={() => read.mutate({ source: read.variables?.source ?? '', asGiven: true })}>
      It is a server
    </button>
  );
  return (
    <Page
      title="Which server do you want to connect?"
      lead="An MCP server gives your AI agents new tools. Paste what its instructions show."
      onSubmit={() => read.mutate({ source: step.text })}
      summary={
        <button type="button" className="link" onClick={() => dispatch({ type: 'pick-removal' })}>
          Remove a server instead
        </button>
      }
      actions={
        <button type="submit" className="primary">
          Continue
        </button>
      }
    >
      <label className="field">
        <span className="label">Settings, command or web address</span>
        <textarea
          className={isOver ? 'code drop-target' : 'code'}
          rows={8}
          value={step.text}
          placeholder={EXAMPLE}
          spellCheck={false}
          autoCorrect="off"
          aria-describedby={helpId}
          aria-invalid={problem !== null}
          onChange={(event) => {
            read.reset();
            dispatch({ type: 'type-paste', text: event.target.value });
          }}
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
          onDrop={drop}
        />
      </label>
      {problem && <ProblemNotice tone="error" problem={problem} action={overrule} />}
      <p id={helpId} className="muted">
        Any agent’s settings will do, as will a command, an install link, a server.json or the whole page of
        instructions. You can also drop a file on the box. Nothing is downloaded or run.
      </p>
      <div>
        <button type="button" onClick={() => dispatch({ type: 'open-editor', draft: BLANK })}>
          Fill in a form instead
        </button>
      </div>
    </Page>
  );
}
