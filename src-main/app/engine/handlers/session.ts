// What this window is for, and where things stand when it opens.

import type { Session } from '../../../../src-preload/contract.ts';
import { listStatusCommands } from '../../../core/operations/index.ts';
import { readServers, type ServerListing } from '../../../core/operations/servers.ts';
import { type Context, forDisplay, type Handlers } from '../context.ts';
import { formOf } from '../form.ts';
import { findOffer, isOfferOutdated } from '../installed.ts';
import { lookAhead } from '../look-ahead.ts';
import { productOf } from '../offer.ts';
import type { Settings } from '../protocol.ts';

type Own =
  'session' | 'installed' | 'updateDue' | 'pickPath' | 'pickProject' | 'servers' | 'openSupport' | 'noteUnsaved';

const OFFER_FORM = 'offer';

function startOf({ tools, startOnCheck, startOnHome }: Settings, hasOffer: boolean): Session['start'] {
  if (tools === false) return 'wizard';
  if (startOnCheck) return 'check';
  return startOnHome && !hasOffer ? 'home' : 'wizard';
}

export function sessionHandlers(context: Context): Handlers<Own> {
  const { desktop, machine, options } = context;
  const serversWith = async (project?: string): Promise<ServerListing> =>
    readServers(await machine.current(), { definitions: options.definitions, project });
  const usersServers = lookAhead(options, serversWith);
  return {
    async session() {
      const offer = await context.reloadOffer();
      return {
        offer: offer && { product: await productOf(machine.launched, offer), form: formOf(OFFER_FORM, offer) },
        scopes: [...(offer?.scopes ?? (['user', 'project'] as const))],
        tools: options.tools !== false,
        start: startOf(options, offer !== undefined),
        hasOpenedFile: !offer && (await desktop.openedFile(false)) !== undefined,
        versionProbe: options.versionProbe !== false,
        statusCommands: listStatusCommands({ definitions: options.definitions }),
      };
    },
    async installed() {
      const offer = await context.offer();
      if (!offer) return { agents: [] };
      context.installed = await findOffer(machine, offer, options, context.project);
      const { agents, answers, project, alsoIn } = context.installed;
      context.project ??= project ?? alsoIn;
      return {
        agents,
        form: formOf(OFFER_FORM, offer, answers),
        project: forDisplay(context, project),
        alsoIn: forDisplay(context, alsoIn),
      };
    },
    async updateDue() {
      const offer = await context.offer();
      return (
        offer !== undefined &&
        isOfferOutdated(machine, offer, await findOffer(machine, offer, options, context.project), options)
      );
    },
    pickPath: ({ kind }) => desktop.pickPath({ kind }),
    async pickProject() {
      const folder = await desktop.pickPath({ kind: 'folder', title: 'Choose the project’s folder' });
      context.project = folder ?? context.project;
      return forDisplay(context, folder);
    },
    async servers({ withProject }) {
      const project = withProject ? context.project : undefined;
      const { servers } = await (project === undefined ? usersServers() : serversWith(project));
      const own = options.tools === false ? (await context.offer())?.servers : undefined;
      return forDisplay(
        context,
        servers.filter(({ name }) => own?.some((server) => server.name === name) ?? true),
      );
    },
    noteUnsaved: async ({ isUnsaved }) => void (await desktop.noteUnsaved(isUnsaved, context.mount)),
    async openSupport() {
      const address = (await context.offer())?.product?.support;
      if (address) await desktop.openInBrowser(address);
    },
  };
}
