// A plan's files with their diffs, and what there is to know or decide about them.
import type { ReactElement } from 'react';
import type { FileView, PlanView, TaskRequest } from '../../src-preload/contract.ts';
import type { FileChoices } from '../flow/screens.ts';
import { useDispatch } from '../flow/store.ts';
import { Choice } from '../parts/choice.tsx';
import { Problems } from '../parts/notice.tsx';
import { FileCard } from './file-card.tsx';
import { isKeychainObstacle } from './keychain.tsx';
import { LeftOutCard } from './left-out-card.tsx';
import { NameFields } from './name-field.tsx';
import { SharedCard } from './shared-card.tsx';

/** This warning applies to nearly every setup, so it is shown in the footer and not with the others. */
export const PLAIN_TEXT = 'secret-in-plain-text';
const TOLD_ELSEWHERE = [PLAIN_TEXT, 'undo-lost', 'key-stays-plain'];
const MOST_OPEN_DIFFS = 4;

function FullPathChoice({ task, plan }: { task: TaskRequest; plan: PlanView }): ReactElement | null {
  const dispatch = useDispatch();
  if (task.kind !== 'add' || (task.resolveCommand && plan.notes.length === 0)) return null;
  return (
    <Choice
      isOn={task.resolveCommand}
      help={plan.notes[0] ?? 'Without it, an agent that you open by double-click may not find the command.'}
      onChange={(resolveCommand) => dispatch({ type: 'choose-setup', choices: { resolveCommand } })}
    >
      Use the command’s full path where an agent needs it
    </Choice>
  );
}

/** Offered when the server took the place of another entry. */
function RestoreChoice({ task, plan }: { task: TaskRequest; plan: PlanView }): ReactElement | null {
  const dispatch = useDispatch();
  const codes = plan.files.flatMap(({ warnings }) => warnings.map(({ code }) => code));
  const isRestoring = codes.includes('earlier-entry-restored');
  if (task.kind !== 'remove' || !(isRestoring || codes.includes('earlier-entry-kept') || task.restore)) return null;
  return (
    <Choice isOn={task.restore ?? isRestoring} onChange={(isOn) => dispatch({ type: 'restore', isOn })}>
      Put back the entry that it replaced
    </Choice>
  );
}

interface ChangesProps {
  task: TaskRequest;
  plan: PlanView;
  choices: FileChoices;
}

export function Changes({ task, plan, choices }: ChangesProps): ReactElement {
  // A file that needs a decision comes before the long diffs, and stays there once it is decided.
  const asks = ({ state, allowed }: FileView): number =>
    Number(state === 'conflict' || state === 'refused' || allowed.length > 0);
  const changesKey = plan.files.some(({ keyAction }) => keyAction === 'change');
  const cards = plan.groups
    .map(({ indexes, notes }) => ({ files: indexes.map((index) => plan.files[index]) as [FileView], notes }))
    // Beside a new value in the keychain, the files that refer to it are no news.
    .filter(({ files: [first] }) => !(changesKey && first.state === 'noop'))
    .filter(({ files: [{ problem }] }) => !(problem && isKeychainObstacle(problem)))
    .sort((a, b) => asks(b.files[0]) - asks(a.files[0]));
  const ready = cards.filter(({ files: [first] }) => first.state === 'ready');
  // A skill is open, since its text should be read before it is confirmed. Dozens of them would bury the rest.
  const hasFewSkills = cards.filter(({ files }) => files[0].kind === 'skill').length <= MOST_OPEN_DIFFS;
  const startsOpen = (card: (typeof cards)[number]): boolean =>
    (card.files[0].kind === 'skill' && hasFewSkills) || ready.length <= MOST_OPEN_DIFFS || card === ready[0];
  return (
    <div className="stack close">
      <Problems problems={plan.unreached.filter((problem) => !isKeychainObstacle(problem))} tone="error" />
      <Problems problems={plan.warnings.filter(({ code }) => !TOLD_ELSEWHERE.includes(code))} />
      <NameFields task={task} plan={plan} />
      {cards.map((card) => {
        const { files, notes } = card;
        const fileCard = (file: FileView, isPicked = false): ReactElement => (
          <FileCard
            key={file.id}
            plan={plan}
            file={{ ...file, diff: file.diff && { ...file.diff, notes } }}
            choices={choices}
            startsOpen={isPicked || startsOpen(card)}
          />
        );
        return files.length === 1 ? (
          fileCard(files[0])
        ) : (
          <SharedCard key={files[0].id} plan={plan} files={files} leftOut={choices.leftOut}>
            {fileCard}
          </SharedCard>
        );
      })}
      {plan.leftOut
        .filter(({ problem }) => !isKeychainObstacle(problem))
        .map((own) => (
          <LeftOutCard key={`${own.agent} ${own.problem.message}`} task={task} plan={plan} leftOut={own} />
        ))}
      <FullPathChoice task={task} plan={plan} />
      <RestoreChoice task={task} plan={plan} />
      {task.kind !== 'add' &&
        plan.notes.map((note) => (
          <p key={note} className="muted">
            {note}
          </p>
        ))}
    </div>
  );
}
