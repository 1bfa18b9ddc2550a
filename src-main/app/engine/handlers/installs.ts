// Looking after what Patchbay installed: newer versions, and what no entry uses any more.
import { orThrow } from '../../../core/operations/index.ts';
import { type Context, forDisplay, type Handlers, requireConfirmation, restartWork } from '../context.ts';

export function installHandlers(context: Context): Handlers<'findNewer' | 'unused' | 'removeUnused'> {
  const { machine } = context;
  const { definitions } = context.options;
  return {
    async findNewer({ name }) {
      await requireConfirmation(context, 'Ask the package’s registry for a newer version?', () => [name]);
      const { findNewer } = await import('../../../core/operations/newer.ts');
      return orThrow(await findNewer(await machine.current(), name, { definitions, signal: restartWork(context) }));
    },
    async unused() {
      const { listUnused } = await import('../../../core/operations/unused.ts');
      return forDisplay(context, await listUnused(await machine.current(), { definitions }));
    },
    async removeUnused({ ids, deleteData = [] }) {
      const host = await machine.current();
      const { listUnused, removeUnused } = await import('../../../core/operations/unused.ts');
      // A window knows each path only as it was shown.
      const files = deleteData.length > 0 ? (await listUnused(host, { definitions })).flatMap(({ data }) => data) : [];
      const agreed = files.filter((path) => deleteData.includes(forDisplay(context, path)));
      await requireConfirmation(context, 'Remove these, which no agent uses?', () => [...ids, ...agreed]);
      orThrow(await removeUnused(host, ids, { definitions, deleteData: agreed }));
      return undefined;
    },
  };
}
