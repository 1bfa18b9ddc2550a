import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useEffect, useId, useRef, useState } from 'react';
import type { Given, Problem, RecipeView, ServerDraft } from '../../src-preload/contract.ts';
import type { ScreenOf } from '../flow/screens.ts';
import { useDispatch } from '../flow/store.ts';
import { ProblemNotice, Waiting } from '../parts/notice.tsx';
import { Page } from '../shell/page.tsx';
import { type Connection, problemOf, useBridge } from '../state/bridge.ts';

const BLANK: ServerDraft = { name: '', transport: 'stdio', target: { text: '' }, args: [], pairs: [] };
const EXAMPLE = '{ "mcpServers": { "notes": { "command": "npx", "args": ["-y", "notes-mcp"] } } }';
/** Just past what main accepts, of text in any encoding and of a bundle, so that it can say so. */
const MAX_DROPPED_BYTES = { text: (4 << 20) + 4, bundle: (512 << 20) + 1 };
/** Patchbay's guesses, which the user can overrule. */
const GUESSES = ['not-a-server', 'not-a-server-address'];

const NOT_A_FILE: Problem = {
  code: 'not-a-file',
  message: 'What you dropped cannot be read as a file.',
  hint: 'For a folder, choose “Open a plugin’s folder”.',
};

interface SourceToRead {
  source: string | File | Given<'readFile'>;
  asGiven?: boolean;
}

async function readAny(call: Connection['call'], { source, asGiven }: SourceToRead): Promise<RecipeView[] | undefined> {
  if (typeof source === 'string') return call('readSource', { source, asGiven });
  if (!(source instanceof File)) return call('readFile', source);
  const start = await source
    .slice(0, 2)
    .text()
    .catch(() => undefined);
  if (start === undefined) throw new Error(NOT_A_FILE.message, { cause: NOT_A_FILE });
  const kind = start === 'PK' ? 'bundle' : 'text';
  const bytes = new Uint8Array(await source.slice(0, MAX_DROPPED_BYTES[kind]).arrayBuffer());
  return call('readSource', { source: bytes, fileName: source.name, asGiven });
}

export function PastePage({ screen }: { screen: ScreenOf<'paste'> }): ReactElement {
  const { call } = useBridge();
  const dispatch = useDispatch();
  const [isOver, setOver] = useState(false);
  const helpId = useId();
  const read = useMutation({
    mutationFn: (reading: SourceToRead) => readAny(call, reading),
    onSuccess: (recipes) => recipes && dispatch({ type: 'read', recipes }),
  });
  const { file } = screen;
  // The system gives its file only once, and a host's strict mode runs each effect twice.
  const lastRead = useRef<typeof file>(undefined);
  useEffect(() => {
    if (file && file !== lastRead.current) read.mutate({ source: file });
    lastRead.current = file;
  }, [file, read.mutate]);

  const problem = read.error && problemOf(read.error);
  const source = read.variables?.source ?? '';
  const canReadAgain = typeof source === 'string' || source instanceof File;
  const overrule = problem && canReadAgain && GUESSES.includes(problem.code) && (
    <button type="button" onClick={() => read.mutate({ source, asGiven: true })}>
      It is a server
    </button>
  );
  return (
    <Page
      title="Which server do you want to connect?"
      lead="An MCP server gives your AI agents new tools. Paste what its instructions show."
      onSubmit={() => read.mutate({ source: screen.text })}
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
          value={screen.text}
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
          onDrop={() => setOver(false)}
        />
      </label>
      {read.isPending && typeof source !== 'string' && <Waiting>Opening the file…</Waiting>}
      {problem && <ProblemNotice tone="error" problem={problem} action={overrule} />}
      <p id={helpId} className="muted">
        Any agent’s settings will do, as will a command, an install link, a server.json or the whole page of
        instructions. You can also drop a file here, such as a bundle (.mcpb). Nothing is downloaded or run.
      </p>
      <div className="actions">
        <button type="button" onClick={() => read.mutate({ source: { from: 'dialog' } })}>
          Open a file…
        </button>
        <button type="button" onClick={() => read.mutate({ source: { from: 'folder-dialog' } })}>
          Open a plugin’s folder…
        </button>
        <button type="button" onClick={() => dispatch({ type: 'open-editor', draft: BLANK })}>
          Fill in a form instead
        </button>
      </div>
    </Page>
  );
}
