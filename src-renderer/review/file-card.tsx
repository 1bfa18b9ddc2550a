import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type PropsWithChildren, type ReactElement, useEffect, useId, useRef, useState } from 'react';
import type { FileConsents, FileView, PlanView, Problem } from '../../src-preload/contract.ts';
import type { FileChoices } from '../flow/screens.ts';
import { useDispatch } from '../flow/store.ts';
import { Badge } from '../parts/badge.tsx';
import { Disclosure, ExpandButton } from '../parts/expander.tsx';
import { ErrorNotice, ProblemNotice, Problems } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { useBridge } from '../state/bridge.ts';
import { useOwnName } from '../state/queries.ts';
import { FileDiff } from './file-diff.tsx';
import { agentNames, describeChange, subjectOf } from './file-words.ts';
import { SkillView } from './skill-view.tsx';

interface CardProps {
  plan: PlanView;
  file: FileView;
}

interface FileCardProps extends CardProps {
  startsOpen: boolean;
  choices: FileChoices;
}

/** Gives the function that answers one of the file's questions. */
function useAllow({ questions }: FileView): (consent: keyof FileConsents) => void {
  const dispatch = useDispatch();
  return (list) => dispatch({ type: 'mark', list, id: questions[list] ?? '', isOn: true });
}

function Heading({ plan, file, htmlFor, children }: PropsWithChildren<CardProps & { htmlFor?: string }>): ReactElement {
  const isKey = file.keyAction === 'change';
  const Name = htmlFor ? 'label' : 'span';
  return (
    <div className="grow">
      <Name {...(htmlFor && { htmlFor })} className="name">
        {isKey ? 'The keychain' : agentNames(plan, file.agents)}
      </Name>{' '}
      <span className="muted">{children}</span>
      {isKey ? (
        <p className="muted">{file.state === 'ready' && file.diff?.notes.join(' ')}</p>
      ) : (
        <p className="code muted">
          <PathText path={file.linkTarget ? `${file.path} → ${file.linkTarget}` : file.path} />
        </p>
      )}
    </div>
  );
}

function Contents({ plan, file }: CardProps): ReactElement | undefined {
  return file.kind === 'skill' ? (
    <SkillView file={file} />
  ) : (
    file.diff && <FileDiff key={plan.id} planId={plan.id} file={file} diff={file.diff} />
  );
}

function linesOf(file: FileView, side: 'added' | 'removed'): number {
  const diffs = file.kind === 'skill' ? file.skill.files.map(({ diff }) => diff) : [file.diff];
  return diffs.reduce((sum, diff) => sum + (diff?.[side] ?? 0), 0);
}

function ReadyCard({
  plan,
  file,
  startsOpen,
  choices,
  wasJustAllowed,
}: FileCardProps & { wasJustAllowed: boolean }): ReactElement {
  const { allowed } = file;
  const dispatch = useDispatch();
  const id = useId();
  const box = useRef<HTMLInputElement>(null);
  const hasDiff = file.keyAction !== 'change';
  const [isOpen, setOpen] = useState(hasDiff && (startsOpen || allowed.length > 0));
  // The button that led here is gone, and focus would go with it.
  useEffect(() => {
    if (wasJustAllowed) box.current?.focus();
  }, [wasJustAllowed]);
  const isConfirmed = !choices.leftOut.includes(file.id);
  const [added, removed] = [linesOf(file, 'added'), linesOf(file, 'removed')];
  return (
    <>
      <div className="row unbroken">
        <input
          ref={box}
          id={id}
          type="checkbox"
          checked={isConfirmed}
          onChange={(event) => dispatch({ type: 'mark', list: 'leftOut', id: file.id, isOn: !event.target.checked })}
        />
        <Heading plan={plan} file={file} htmlFor={id}>
          {isConfirmed && allowed.includes('repair') && 'Repairs the file. '}
          {isConfirmed ? describeChange(plan, file, allowed.includes('replace')) : 'Left out'}
        </Heading>
        {added > 0 && (
          <span className="badge tone-good">
            +{added}
            <span className="spoken"> lines</span>
          </span>
        )}
        {removed > 0 && (
          <span className="badge tone-error">
            −{removed}
            <span className="spoken"> lines</span>
          </span>
        )}
        {hasDiff && <ExpandButton label={`Changes to ${file.path}`} isOpen={isOpen} onToggle={setOpen} />}
      </div>
      {isOpen && <Contents plan={plan} file={file} />}
      {isOpen && plan.intent === 'add' && (
        <p className="why muted">
          {file.kind === 'file' && 'Why this file: '}
          {file.why}
        </p>
      )}
    </>
  );
}

function overrideOf({ intent }: PlanView): string {
  return intent === 'remove' || intent === 'undo' ? intent : 'replace';
}

function ConflictCard({ plan, file, choices }: FileCardProps): ReactElement {
  const allow = useAllow(file);
  const dispatch = useDispatch();
  const [isComparing, setComparing] = useState(false);
  const id = file.questions.replace ?? '';
  const choice = choices.kept.includes(id) ? 'kept' : isComparing ? 'comparing' : 'open';
  function setChoice(next: typeof choice): void {
    setComparing(next === 'comparing');
    dispatch({ type: 'mark', list: 'kept', id, isOn: next === 'kept' });
  }
  const verb = overrideOf(plan);
  return (
    <>
      <div className="row">
        {choice === 'kept' ? <Badge tone="quiet">Kept</Badge> : <Badge tone="warning">Conflict</Badge>}
        <Heading plan={plan} file={file}>
          {choice === 'kept'
            ? `Keeps its own ${subjectOf(file)}`
            : plan.intent === 'add' && file.kind === 'file'
              ? `Already has a different ${subjectOf(file)}`
              : file.problem?.message}
        </Heading>
        <div className="actions">
          <button
            type="button"
            aria-pressed={choice === 'kept'}
            onClick={() => setChoice(choice === 'kept' ? 'open' : 'kept')}
          >
            Keep it
          </button>
          <button
            type="button"
            aria-expanded={choice === 'comparing'}
            onClick={() => setChoice(choice === 'comparing' ? 'open' : 'comparing')}
          >
            Compare and {verb}
          </button>
        </div>
      </div>
      {choice === 'comparing' && (
        <>
          <Contents plan={plan} file={file} />
          <div className="row divided">
            <p className="grow muted">{file.problem?.hint}</p>
            <button type="button" className="primary" onClick={() => allow('replace')}>
              Yes, {verb} it
            </button>
          </div>
        </>
      )}
    </>
  );
}

/** By a problem's code: the consent that gets past it, and the words on its button. */
const ALLOWANCES: Record<string, [list: keyof FileConsents, label: string] | undefined> = {
  'symbolic-link': ['followLinks', 'Edit its target'],
  'key-in-git': ['allowSharedKey', 'Write the key anyway'],
  'tool-limit-lost': ['allowAllTools', 'Use it with all tools'],
};

function RefusedCard({ plan, file }: CardProps): ReactElement {
  const { call } = useBridge();
  const queries = useQueryClient();
  const allow = useAllow(file);
  const show = useMutation({ mutationFn: () => call('showFile', { fileId: file.id }) });
  const copy = useMutation({ mutationFn: () => call('copySnippet', { planId: plan.id, fileId: file.id }) });
  const planAgain = (): Promise<void> => queries.refetchQueries({ queryKey: ['plan'], type: 'active' });
  const ownName = useOwnName();
  const [list, label = 'Try again'] = ALLOWANCES[file.problem?.code ?? ''] ?? [];
  return (
    <>
      <div className="row">
        <Badge tone="warning">Left alone</Badge>
        <Heading plan={plan} file={file}>
          {file.problem?.message}
        </Heading>
        <div className="actions">
          {file.keyAction !== 'change' && (
            <button type="button" onClick={() => show.mutate()}>
              Show file
            </button>
          )}
          <button type="button" onClick={() => (list ? allow(list) : planAgain())}>
            {label}
          </button>
          {file.canRepair && (
            <button type="button" className="primary" onClick={() => allow('repair')}>
              Repair it
            </button>
          )}
        </div>
      </div>
      <div className="inset stack tight">
        <p className="muted">
          {file.canRepair ? `${ownName} can repair this, and shows you the change first.` : file.problem?.hint}
        </p>
        <ErrorNotice error={show.error ?? copy.error} />
        {file.snippet && (
          <Disclosure title="Add it by hand instead">
            <div className="stack tight">
              <pre className="output">{file.snippet}</pre>
              <div className="actions">
                <button type="button" onClick={() => copy.mutate()}>
                  Copy, with its hidden values
                </button>
                <span role="status" className="muted">
                  {copy.isSuccess && 'Copied. Merge it into the file.'}
                </span>
              </div>
            </div>
          </Disclosure>
        )}
      </div>
    </>
  );
}

export function FileCard(props: FileCardProps): ReactElement {
  const { plan, file } = props;
  const allow = useAllow(file);
  // What an earlier visit allowed takes no focus.
  const [allowedAtFirst] = useState(file.allowed.length);
  function overrideFor({ code }: Problem): ReactElement | undefined {
    const [list, label] =
      code === 'conflict' ? (['replace', `Also ${overrideOf(plan)} it`] as const) : (ALLOWANCES[code] ?? []);
    return (
      list && (
        <button type="button" onClick={() => allow(list)}>
          {label}
        </button>
      )
    );
  }
  return (
    <section
      className="card"
      aria-label={
        file.keyAction === 'change'
          ? `The keychain: ${file.diff?.notes[0] ?? subjectOf(file)}`
          : `${agentNames(plan, file.agents)}: ${file.path}`
      }
    >
      {file.state === 'ready' && <ReadyCard {...props} wasJustAllowed={file.allowed.length > allowedAtFirst} />}
      {file.state === 'conflict' && <ConflictCard {...props} />}
      {file.state === 'refused' && <RefusedCard {...props} />}
      {file.state === 'noop' && (
        <div className="row">
          <Badge tone="good">No change</Badge>
          <Heading plan={plan} file={file}>
            {describeChange(plan, file, false)}
          </Heading>
        </div>
      )}
      {file.heldBack.length + file.warnings.length > 0 && (
        <div className="inset padded stack tight">
          {[...new Map(file.heldBack.map((problem) => [problem.message, problem])).values()].map((problem) => (
            <ProblemNotice
              key={problem.message}
              problem={{ ...problem, message: `Left as it is: ${problem.message}` }}
              action={overrideFor(problem)}
            />
          ))}
          <Problems problems={file.warnings} />
        </div>
      )}
    </section>
  );
}
