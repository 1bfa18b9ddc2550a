// The requests that a window makes as it opens. Only their code is loaded before its first frame.
import { INSTALL_REQUESTS } from './handlers/installs.ts';
import { LEAVING_REQUESTS } from './handlers/leaving.ts';
import { OVERVIEW_REQUESTS } from './handlers/overview.ts';
import { PROJECT_REQUESTS } from './handlers/projects.ts';
import { SCAN_REQUESTS } from './handlers/scan.ts';
import { SESSION_REQUESTS } from './handlers/session.ts';

export const OPENING_REQUESTS = {
  ...SESSION_REQUESTS,
  ...PROJECT_REQUESTS,
  ...SCAN_REQUESTS,
  ...OVERVIEW_REQUESTS,
  ...INSTALL_REQUESTS,
  ...LEAVING_REQUESTS,
};
