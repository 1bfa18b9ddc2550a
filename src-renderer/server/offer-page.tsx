import { useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useEffect } from 'react';
import type { Session } from '../../src-preload/contract.ts';
import type { Goal, ScreenOf } from '../flow/screens.ts';
import { useDispatch } from '../flow/store.ts';
import { isStoreFault } from '../parts/keychain.ts';
import { ErrorNotice, Notice, ProblemNotice } from '../parts/notice.tsx';
import { listOf } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';
import { useInstalled, useInstalledQuery, useSession } from '../state/queries.ts';
import { InputsPage } from './inputs-page.tsx';
import { UpdateCheck } from './update-check.tsx';

/** The first step under a manifest. On a later run it offers to update or uninstall. */
export function OfferPage({ screen }: { screen: ScreenOf<'offer'> }): ReactElement {
  const { call } = useBridge();
  const { product, form } = useSession().offer as NonNullable<Session['offer']>;
  const dispatch = useDispatch();
  const queries = useQueryClient();
  const installed = useInstalled();
  const installedQuery = useInstalledQuery();
  const { agents = [], project, alsoIn, keyProblem } = installed.data ?? {};
  useEffect(() => {
    const folder = project ?? alsoIn;
    if (folder !== undefined) dispatch({ type: 'set', values: { project: folder } });
  }, [project, alsoIn, dispatch]);

  const isSetUp = agents.length > 0;
  const due = useQuery({ queryKey: ['files', 'update-due'], queryFn: () => call('updateDue'), enabled: isSetUp });
  // A key that has to be entered again counts as due, but is no update.
  const isUpdateDue = due.data && keyProblem?.code !== 'key-missing';
  const removal: Goal = { kind: 'remove', name: form.name, names: form.names, title: product.name };
  const uninstall = (
    <button type="button" onClick={() => dispatch({ type: 'pursue', goal: removal })}>
      Uninstall…
    </button>
  );
  const checkAgain = (
    <button type="button" onClick={() => installed.refetch()}>
      Check again
    </button>
  );
  return (
    <InputsPage
      form={installed.data?.form ?? form}
      answered={screen}
      finalForm={async () => (await queries.fetchQuery(installedQuery)).form ?? form}
      title={`Set up ${product.name}`}
      lead={product.description ?? `Connect ${product.name} to the AI agents on this computer.`}
      submitLabel={isSetUp ? 'Update or add agents' : undefined}
      secondary={isSetUp && uninstall}
    >
      <ErrorNotice error={installed.error} onRetry={installed.refetch} />
      {isSetUp && (
        <Notice tone={isUpdateDue || keyProblem ? 'info' : 'good'}>
          <strong>Already set up</strong> in {listOf(agents.map(({ name }) => name))}
          {project && `, for ${project}`}.{alsoIn && ` It is also in the project ${alsoIn}.`}
          {isUpdateDue && ' An update is due. It keeps your answers.'}
        </Notice>
      )}
      {keyProblem && <ProblemNotice problem={keyProblem} action={isStoreFault(keyProblem.code) && checkAgain} />}
      {isSetUp && product.updateSite && <UpdateCheck name={product.name} site={product.updateSite} />}
      {form.inputs.length === 0 && (
        <p>
          Next, you choose the agents and see each change. Nothing is written until you confirm, and you can undo it.
        </p>
      )}
    </InputsPage>
  );
}
