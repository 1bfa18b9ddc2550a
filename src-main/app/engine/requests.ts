// Every request that a window can make. To add one, add a row to one of these tables: the window's types and the
// preload script's functions follow from it.

import { ANSWER_REQUESTS } from './handlers/answers.ts';
import { CHANGE_REQUESTS } from './handlers/changes.ts';
import { CORRECTION_REQUESTS } from './handlers/corrections.ts';
import { MANAGE_REQUESTS } from './handlers/manage.ts';
import { REPORT_REQUESTS } from './handlers/reports.ts';
import { SEARCH_REQUESTS } from './handlers/search.ts';
import { SIGN_IN_REQUESTS } from './handlers/sign-in.ts';
import { SOURCE_REQUESTS } from './handlers/source.ts';
import { UPDATE_REQUESTS } from './handlers/updates.ts';
import { OPENING_REQUESTS } from './opening-requests.ts';

export const REQUESTS = {
  ...OPENING_REQUESTS,
  ...SEARCH_REQUESTS,
  ...SOURCE_REQUESTS,
  ...ANSWER_REQUESTS,
  ...CHANGE_REQUESTS,
  ...CORRECTION_REQUESTS,
  ...MANAGE_REQUESTS,
  ...SIGN_IN_REQUESTS,
  ...REPORT_REQUESTS,
  ...UPDATE_REQUESTS,
};
