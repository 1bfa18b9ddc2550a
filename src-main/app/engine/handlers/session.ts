// What this window is for, and where things stand when it opens.
import * as z from 'zod/mini';
import type { InstalledView, Session } from '../../../../src-preload/views.ts';
import { type ListedServer, listStatusCommands, selectAgents } from '../../../core/operations/index.ts';
import { readServers } from '../../../core/operations/servers.ts';
import { forDisplay } from '../context.ts';
import { formOf } from '../form.ts';
import { findOffer, isOfferOutdated } from '../installed.ts';
import { productOf } from '../offer.ts';
import { restoredViewOf } from '../places.ts';
import type { Settings } from '../protocol.ts';
import { request } from '../request.ts';

const OFFER_FORM = 'offer';

function startOf({ tools, startOnCheck, startOnHome }: Settings, hasOffer: boolean): Session['start'] {
  if (tools === false) return 'wizard';
  if (startOnCheck) return 'check';
  return startOnHome && !hasOffer ? 'home' : 'wizard';
}

export const SESSION_REQUESTS = {
  session: request({
    needs: [],
    async handle(context): Promise<Session> {
      const [offer, view] = await Promise.all([context.reloadOffer(), restoredViewOf(context)]);
      return {
        offer: offer && { product: await productOf(context.machine.launched, offer), form: formOf(OFFER_FORM, offer) },
        scopes: [...(offer?.scopes ?? (['user', 'project'] as const))],
        tools: context.options.tools !== false,
        start: startOf(context.options, offer !== undefined),
        place: { view, project: view === 'project' ? forDisplay(context, context.project) : undefined },
        hasOpenedFile: !offer && (await context.desktop.openedFile(false)) !== undefined,
        versionProbe: context.options.versionProbe !== false,
        configurableAgents: selectAgents({ definitions: context.options.definitions }).flatMap(({ id, mcp }) =>
          mcp?.user ? [id] : [],
        ),
        statusCommands: listStatusCommands({ definitions: context.options.definitions }),
      };
    },
  }),

  installed: request({
    needs: [],
    async handle(context): Promise<InstalledView> {
      const offer = await context.offer();
      if (!offer) return { agents: [] };
      context.installed = await findOffer(context.machine, offer, context.options, context.project);
      const { agents, answers, project, alsoIn, keyProblem } = context.installed;
      context.project ??= project ?? alsoIn;
      return {
        agents,
        form: formOf(OFFER_FORM, offer, answers),
        ...forDisplay(context, { project, alsoIn, keyProblem }),
      };
    },
  }),

  updateDue: request({
    needs: [],
    async handle(context): Promise<boolean> {
      const offer = await context.offer();
      if (!offer) return false;
      const { machine, options, project } = context;
      return isOfferOutdated(machine, offer, await findOffer(machine, offer, options, project), options);
    },
  }),

  pickPath: request({
    given: { kind: z.enum(['file', 'folder']) },
    needs: [],
    handle: async (context, { kind }): Promise<string | undefined> => context.desktop.pickPath({ kind }),
  }),

  servers: request({
    given: { withProject: z.boolean() },
    needs: [],
    async handle(context, { withProject }): Promise<ListedServer[]> {
      const project = withProject ? context.project : undefined;
      const { definitions } = context.options;
      const { servers } = await readServers(await context.machine.current(), { definitions, project });
      const own = context.options.tools === false ? (await context.offer())?.servers : undefined;
      const listed = own ? servers.filter(({ name }) => own.some((server) => server.name === name)) : servers;
      return forDisplay(context, listed);
    },
  }),

  noteUnsaved: request({
    given: { isUnsaved: z.boolean() },
    needs: [],
    handle: async (context, { isUnsaved }): Promise<void> => context.desktop.noteUnsaved(isUnsaved, context.mount),
  }),

  openSupport: request({
    needs: [],
    async handle(context): Promise<void> {
      const address = (await context.offer())?.product?.support;
      if (address) await context.desktop.openInBrowser(address);
    },
  }),
};
