// What leaving needs besides a plan: the skills that were set up, and the deletion of history.
import type { ForgetOptions, HistoryPart } from '../../../core/operations/forget.ts';
import { orThrow } from '../../../core/operations/index.ts';
import type { ListedSkill } from '../../../core/operations/skills.ts';
import { type Context, forDisplay, requireConfirmation } from '../context.ts';
import { request, requireNeeds } from '../request.ts';

/** A vendor's window reaches only its own part of history, so it needs no tools for that. */
async function partFor(context: Context): Promise<ForgetOptions> {
  const recipe = await context.offer();
  if (!recipe) await requireNeeds(context, ['tools']);
  return { definitions: context.options.definitions, recipe };
}

export const LEAVING_REQUESTS = {
  skills: request({
    needs: ['tools', 'own-server'],
    async handle(context): Promise<ListedSkill[]> {
      const { listSkills } = await import('../../../core/operations/skills.ts');
      return forDisplay(context, await listSkills(await context.machine.current(), context.options));
    },
  }),

  historyPart: request({
    needs: [],
    async handle(context): Promise<HistoryPart> {
      const { findHistoryPart } = await import('../../../core/operations/forget.ts');
      return findHistoryPart(await context.machine.current(), await partFor(context));
    },
  }),

  /** Gives whether no record at all is left. */
  forgetHistory: request({
    needs: [],
    writes: true,
    async handle(context): Promise<boolean> {
      const part = await partFor(context);
      await requireConfirmation(context, 'Delete these records and backups, so that they cannot be undone?');
      const { forgetHistory } = await import('../../../core/operations/forget.ts');
      return orThrow(await forgetHistory(await context.machine.current(), part)).isAllGone;
    },
  }),
};
