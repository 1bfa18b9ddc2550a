import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { AppliedView, FileView, PlanView, SetupChoices, TaskRequest } from '../../src-preload/contract.ts';
import { useDone } from '../flow/done.ts';
import { choicesFor } from '../flow/review-choices.ts';
import type { ScreenOf } from '../flow/screens.ts';
import { useFlow } from '../flow/store.ts';
import { ForgetOffer } from '../history/forget-offer.tsx';
import { BusyButton } from '../parts/busy-button.tsx';
import { ErrorNotice, Notice, Problems, Waiting } from '../parts/notice.tsx';
import { PlainCopies } from '../parts/plain-copies.tsx';
import { UnusedNotice } from '../parts/unused-notice.tsx';
import { count, listOf } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { useOwnName, useSession } from '../state/queries.ts';
import { useForgetSignIns } from '../state/sign-ins.ts';
import { useCancelWork, useWorkProgress } from '../state/work.ts';
import { Changes, PLAIN_TEXT } from './changes.tsx';
import { CorrectionButton } from './correction.tsx';
import { agentNames } from './file-words.ts';
import { GoOnWithout } from './go-on-without.tsx';
import { InstallList } from './install-list.tsx';
import {
  isKeychainObstacle,
  KeychainChoice,
  KeychainNotice,
  keychainObstacleOf,
  keyTaskWords,
  undoLostIn,
} from './keychain.tsx';
import { ProjectRuntime } from './project-runtime.tsx';
import { isOffered, type ListedStep, StepList } from './step-list.tsx';
import { StopNotice } from './stop-notice.tsx';

/** For a change that does more than write files. */
const CONFIRM_LABELS: Partial<Record<TaskRequest['kind'], string>> = { upgrade: 'Update it', undo: 'Undo it' };

const PROGRESS_TITLES: typeof CONFIRM_LABELS = { undo: 'Undoing the change…', keys: 'Moving to the keychain…' };

function changeTitle(confirmed: readonly FileView[]): string {
  const keys = confirmed.filter(({ keyAction }) => keyAction === 'change').length;
  const files = confirmed.filter(({ kind }) => kind === 'file').length - keys;
  const skills = new Set(confirmed.flatMap((file) => (file.kind === 'skill' ? [file.skill.name] : []))).size;
  return `Change ${listOf(Object.entries({ key: keys, file: files, skill: skills }).flatMap(([noun, number]) => (number > 0 ? count(number, noun) : [])))}`;
}

/** The preparations that the ticked files need or that can be ticked, then the write. Empty when there are only files to write. */
function stepsOf(
  { intent, preparations = [], files }: PlanView,
  confirmed: readonly FileView[],
  choices: Partial<SetupChoices>,
): ListedStep[] {
  const paths = [...confirmed, ...files.filter(({ state }) => state === 'noop')].map(({ path }) => path);
  const needed = preparations.filter((own) =>
    own.state === 'declined' ? isOffered(own, choices) : own.paths.some((path) => paths.includes(path)),
  );
  if (needed.length === 0 || confirmed.length === 0) return needed;
  const detail = `Each ${confirmed.some(({ keyAction }) => keyAction === 'change') ? 'change' : 'diff'} is below.${intent === 'undo' ? '' : ' You can undo this later.'}`;
  return [...needed, { id: 'files', kind: 'files', state: 'ready', title: changeTitle(confirmed), detail }];
}

function stopWords(
  { intent, stopped, tests = [], names, secondTry }: AppliedView,
  name: string,
): [title: string, lead: string] {
  const lead = 'None of your agents’ files has been changed.';
  if (intent === 'undo') return ['Nothing was undone', lead];
  if (stopped?.problem.code === 'cancelled') return ['Setup was cancelled', lead];
  if (stopped?.toolChanges)
    return [
      `The tools of ${listOf(stopped.toolChanges.map(({ server }) => server))} will change`,
      `Read what your agents would get. ${lead}`,
    ];
  if (stopped?.step !== 'test') {
    const stoppers = names.length > 1 && listOf(secondTry?.failed.map((own) => own.name) ?? []);
    return [`${stoppers || name} could not be set up`, lead];
  }
  const failed = tests
    .filter(({ state, signIn }) => state !== 'working' && signIn !== 'oauth')
    .map((test) => test.name);
  return [`${names.length > 1 ? listOf([...new Set(failed)]) : name} did not pass the test`, lead];
}

/** For a plan that has no file at all. */
function emptyWords(plan: PlanView, name: string): [title: string, lead: string] {
  const byHand = plan.leftOut.flatMap(({ agent, address }) => (address ? [agent] : []));
  const bridged = plan.leftOut.flatMap(({ agent, canBridge }) => (canBridge ? [agent] : []));
  if (byHand.length > 0)
    return [
      `Add ${name} in ${agentNames(plan, byHand)}`,
      'Copy its address, and take the step below. No file needs to change.',
    ];
  return bridged.length > 0
    ? [`${name} needs a bridge in ${agentNames(plan, bridged)}`, 'Without one, there is nothing to write.']
    : ['There is nothing to write', 'The reason is below.'];
}

function leavingWords(ownName: string, isAllGone: boolean): [title: string, lead: string] {
  return isAllGone
    ? ['There is nothing to remove', `No agent has anything that ${ownName} added.`]
    : [
        `Remove everything that ${ownName} added`,
        'Your own servers stay, with the values that you gave them. Those that were replaced or switched off come back.',
      ];
}

/** A failed test is shown above the files, and may say what a warning said. */
function withoutWarningsOf(plan: PlanView, tests: AppliedView['tests'] = []): PlanView {
  const isTold = (message: string): boolean => tests.some(({ problem }) => problem?.message === message);
  return { ...plan, warnings: plan.warnings.filter(({ message }) => !isTold(message)) };
}

export function ReviewScreen({ screen }: { screen: ScreenOf<'review'> }): ReactElement {
  const { call } = useBridge();
  const cancelWork = useCancelWork();
  const { task } = screen;
  const { flow, run, dispatch } = useFlow();
  const fileChoices = choicesFor(run, task).files;
  const { leftOut, kept: _, ...consents } = fileChoices;
  const { offer } = useSession();
  const ownName = useOwnName();
  const queries = useQueryClient();
  const done = useDone();
  const forgetSignIns = useForgetSignIns();
  const planned = useQuery({
    queryKey: ['plan', task, consents],
    queryFn: () => call('plan', { task, ...consents }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const plan = planned.data;
  const files = (plan?.files ?? []).filter(({ id, state }) => state === 'ready' && !leftOut.includes(id));
  const apply = useMutation({
    mutationKey: ['apply'],
    mutationFn: (given: { planId: string; skipsTest?: boolean; acceptsToolChanges?: boolean }) =>
      call('apply', { ...given, files: files.map(({ id }) => id) }),
    onSuccess(applied) {
      if (applied.stopped) return;
      forgetSignIns();
      dispatch({ type: 'applied', applied });
    },
    onSettled: () => void queries.invalidateQueries({ queryKey: ['files'] }),
  });
  const reported = useWorkProgress(apply.isPending);

  const choices = 'test' in task || task.kind === 'repair' ? { ...task, malwareCheck: task.malwareCheck ?? true } : {};
  const steps = plan ? stepsOf(plan, files, choices) : [];
  const toRun = steps.filter(({ state }) => state !== 'declined');
  const isPrepared = toRun.some(({ kind, state }) => kind !== 'files' && state === 'ready');
  const progress = apply.isPending && isPrepared ? (reported ?? { step: toRun[0]?.id ?? '' }) : undefined;
  // A failure is about the plan that was confirmed, and goes when a choice changes that.
  const applied = apply.variables?.planId === plan?.id ? apply.data : undefined;
  const stopped = applied?.stopped;
  const hasToolChanges = stopped?.toolChanges !== undefined;
  const failedId = stopped?.problem.code === 'cancelled' || hasToolChanges ? undefined : stopped?.step;
  const hasFailedTest = failedId === 'test';
  const obstacle = plan && keychainObstacleOf(plan);
  const isStoppedByKeychain = stopped !== undefined && isKeychainObstacle(stopped.problem);
  const keychainProblem = isStoppedByKeychain ? stopped.problem : obstacle;
  const undoLost = plan ? undoLostIn(plan) : [];
  const hasForm = task.kind === 'add' && !flow.detour && (!offer || offer.form.inputs.length > 0);
  const isSettled = plan !== undefined && !planned.isFetching && !planned.isError && !apply.isPending;
  const deletesMore = plan?.installs?.some(({ data }) => data.length === 0) || Boolean(plan?.keys?.length);
  const hasNothingToDo =
    plan !== undefined && files.length === 0 && !deletesMore && !plan.files.some(({ state }) => state === 'noop');
  // A button that is still to be pressed on a card comes before leaving.
  const hasOffer = plan?.files.length !== 0 || plan.leftOut.some(({ canBridge, address }) => canBridge && !address);
  const isAllGone = hasNothingToDo && plan.files.length + plan.unreached.length === 0;
  function leave({ intent, unwritten }: PlanView): void {
    if (run.behind.at(-1)?.kind === 'finish') dispatch({ type: 'back' });
    else if (flow.detour) dispatch({ type: 'leave-change' });
    else done(intent, unwritten, []);
  }
  const waitsForKeychain = hasNothingToDo && obstacle !== undefined;
  const confirm = (skipsTest?: boolean): void =>
    plan && apply.mutate({ planId: plan.id, skipsTest, acceptsToolChanges: hasToolChanges || undefined });

  const name = (task.kind === 'add' && offer?.product.name) || listOf(plan?.names ?? []);
  function headline(): [title: string, lead: string] {
    if (progress)
      return [
        PROGRESS_TITLES[task.kind] ?? `Setting up ${name}…`,
        'Your agents’ files are changed last, once all the rest has worked.',
      ];
    if (isStoppedByKeychain || waitsForKeychain)
      return ['The keychain could not be used', 'None of your agents’ files has been changed.'];
    if (applied && stopped) return stopWords(applied, name);
    if (task.kind === 'keys' && plan?.files.length !== 0) return keyTaskWords(task, plan);
    if (task.kind === 'remove-all') return leavingWords(ownName, isAllGone);
    if (plan?.files.length === 0 && !deletesMore) return emptyWords(plan, name);
    const promise = 'Everything else in these files stays exactly as it is.';
    const isKeyOnly = files.length > 0 && files.every(({ keyAction }) => keyAction === 'change');
    if (task.kind === 'undo') return ['Review the undo', isKeyOnly ? 'No agent’s file changes.' : promise];
    if (isKeyOnly) return [`Change the key of ${name}`, 'No agent’s file changes. You can undo this later.'];
    return ['Review the changes', deletesMore ? promise : `${promise} You can undo this later.`];
  }
  function summary(): string | undefined {
    if (progress)
      return `Step ${toRun.findIndex(({ id }) => id === progress.step) + 1 || toRun.length} of ${toRun.length}`;
    if (apply.isPending) return 'Writing…';
    if (hasNothingToDo) return 'Nothing will be written.';
    if (undoLost.length > 0 && !stopped) return 'Some earlier changes can then no longer be undone.';
    if (deletesMore && !stopped) return 'Some of this cannot be undone.';
    return files.length > 0 && !stopped ? plan?.warnings.find(({ code }) => code === PLAIN_TEXT)?.message : undefined;
  }
  function confirmLabel(): string {
    if (progress) return 'Cancel';
    if (waitsForKeychain) return planned.isFetching ? 'Trying…' : 'Try again';
    if (hasNothingToDo) return 'Done';
    if (stopped) return hasToolChanges ? 'Accept and update' : 'Try again';
    if (task.kind === 'keys') return task.action === 'move' ? 'Move to the keychain' : 'Put back into the files';
    if (isPrepared && task.kind === 'repair' && files.length === 0) return 'Repair it';
    if (isPrepared) return CONFIRM_LABELS[task.kind] ?? 'Set it up';
    if (plan && (task.kind === 'remove-all' || (deletesMore && files.length === 0))) return 'Remove it all';
    return files.length > 0 ? changeTitle(files) : plan ? 'Continue' : 'Change files';
  }

  const [title, lead] = headline();
  const correction = hasForm ? applied?.correction : undefined;
  const hasRefusedValue =
    hasNothingToDo &&
    !obstacle &&
    plan.leftOut.some(({ state, problem }) => state === 'refused' && problem.code !== 'needs-download');
  const suggestsForm =
    correction !== undefined ||
    ((hasFailedTest || hasRefusedValue) && hasForm && !isStoppedByKeychain && !plan?.lack && !stopped?.problem.runtime);
  return (
    <Page
      title={title}
      lead={lead}
      summary={summary()}
      actions={
        <>
          {!progress && (
            <button type="button" disabled={apply.isPending} onClick={() => dispatch({ type: 'back' })}>
              Back
            </button>
          )}
          {hasFailedTest && !hasNothingToDo && (
            <button type="button" disabled={!isSettled} onClick={() => confirm(true)}>
              Save anyway
            </button>
          )}
          {/* One button throughout, so that focus stays on it. */}
          <BusyButton
            className={
              progress || suggestsForm || plan?.lack || (hasNothingToDo && hasOffer && !obstacle)
                ? undefined
                : 'primary'
            }
            isBusy={progress ? progress.step === 'files' : apply.isPending}
            disabled={!apply.isPending && !isSettled && !waitsForKeychain}
            onClick={() =>
              progress ? cancelWork() : waitsForKeychain ? planned.refetch() : hasNothingToDo ? leave(plan) : confirm()
            }
          >
            {confirmLabel()}
          </BusyButton>
          {correction && task.kind === 'add' && <CorrectionButton correction={correction} serverId={task.serverId} />}
          {suggestsForm && !correction && (
            <button type="button" className="primary" onClick={() => dispatch({ type: 'return-to', stage: 'server' })}>
              Change the settings
            </button>
          )}
        </>
      }
    >
      <ErrorNotice
        error={planned.error ?? apply.error}
        onRetry={() => {
          apply.reset();
          return planned.refetch();
        }}
      />
      {plan && keychainProblem && !progress && (
        <KeychainNotice
          task={task}
          plan={plan}
          problem={keychainProblem}
          onRetry={isStoppedByKeychain || waitsForKeychain ? undefined : () => planned.refetch()}
        />
      )}
      {applied && stopped && !isStoppedByKeychain && <StopNotice applied={applied} stopped={stopped} task={task} />}
      {plan && failedId && <GoOnWithout plan={plan} files={files} failedId={failedId} onLeftOut={apply.reset} />}
      {task.kind === 'remove' && task.isChosen && task.scopes.includes('user') && flow.view === 'project' && (
        <Notice tone="warning">
          <strong>This removes it for all projects, not only for {flow.project}.</strong> To keep it in the others, go
          back and switch it off instead.
        </Notice>
      )}
      {plan && !progress && <ProjectRuntime task={task} plan={plan} />}
      {plan && !progress && <KeychainChoice task={task} plan={plan} />}
      {!progress && <Problems problems={undoLost} />}
      {!progress && <PlainCopies problems={plan?.warnings} />}
      {planned.isPending && <Waiting>Working out the changes…</Waiting>}
      {steps.length > 0 && (
        <StepList steps={steps} choices={choices} progress={progress} failedId={failedId} checks={applied?.checks} />
      )}
      {plan && (
        <fieldset hidden={progress !== undefined}>
          {steps.length > 0 && <legend className="group">Files</legend>}
          <Changes task={task} choices={fileChoices} plan={withoutWarningsOf(plan, applied?.tests)} />
        </fieldset>
      )}
      <InstallList installs={plan?.installs} />
      {task.kind === 'remove-all' && isAllGone && <ForgetOffer />}
      {task.kind === 'remove-all' && isAllGone && <UnusedNotice />}
    </Page>
  );
}
