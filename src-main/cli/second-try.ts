// After an install or a test has failed: the cures that the same change can be planned again with.
import type { Applied } from '../core/operations/apply.ts';
import type { Downloads, Plan } from '../core/operations/index.ts';
import { listOf } from '../core/operations/index.ts';
import type { WriteFlags } from './confirm-plan.ts';
import { ask, type CommandContext, canAsk, plain, print } from './terminal.ts';

export type Cures = Pick<Downloads, 'allowScripts' | 'olderSdk'>;

/** `tried` with one more cure, if there is one and the user wants it. Where nobody can be asked, names its flag. */
export async function askForCure(
  context: CommandContext,
  flags: WriteFlags & { project?: string },
  tried: Cures,
  plan: Plan,
  applied: Applied,
): Promise<Cures | undefined> {
  const mayAsk = !flags.yes && canAsk(context);
  // Nothing is installed for a project.
  if (applied.stopped?.problem.code === 'install-scripts-skipped' && !tried.allowScripts && flags.project === undefined)
    return mayAsk && (await ask(context, 'Allow install scripts, and review the changes again?'))
      ? { ...tried, allowScripts: true }
      : undefined;
  const { secondTryFor } = await import('../core/operations/second-try.ts');
  const names = (await secondTryFor(context.host, plan, applied)).olderSdk.filter(
    (name) => !tried.olderSdk?.includes(name),
  );
  if (names.length === 0) return undefined;
  if (!mayAsk && !context.json)
    print(plain(context, `For that, run this again with ${names.map((name) => `--older-sdk ${name}`).join(' ')}.`));
  const question = plain(context, `Start ${listOf(names)} with the older SDK, and review the changes again?`);
  return mayAsk && (await ask(context, question))
    ? { ...tried, olderSdk: [...(tried.olderSdk ?? []), ...names] }
    : undefined;
}
