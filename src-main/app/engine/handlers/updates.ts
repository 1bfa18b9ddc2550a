// The check for a newer version of a vendor's product. A window names neither the address to ask nor the one to open.
import type { UpdateView } from '../../../../src-preload/views.ts';
import { originOf, orThrow } from '../../../core/operations/index.ts';
import { refuse, requireConfirmation } from '../context.ts';
import { NOT_OFFERED, perMount, request } from '../request.ts';

const lastAnswerOf = perMount((): { url?: string } => ({}));

export const UPDATE_REQUESTS = {
  checkForUpdate: request({
    needs: [],
    async handle(context): Promise<UpdateView> {
      const { machine, options, signal } = context;
      const product = (await context.offer())?.product;
      const address = product?.updates ?? refuse(NOT_OFFERED);
      await requireConfirmation(context, `Ask ${originOf(address)} for the newest version?`);
      const { checkForUpdate } = await import('../../../core/operations/product-updates.ts');
      const update = orThrow(await checkForUpdate(machine.launched, product, { version: options.version, signal }));
      const url = update.state === 'newer' ? update.url : undefined;
      lastAnswerOf(context).url = url;
      return {
        current: update.current,
        newer: url === undefined ? undefined : { version: update.newest, site: originOf(url) },
      };
    },
  }),

  openDownload: request({
    needs: [],
    handle: (context): Promise<void> =>
      context.desktop.openInBrowser(lastAnswerOf(context).url ?? refuse('No newer version has been found.')),
  }),
};
