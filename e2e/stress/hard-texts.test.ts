import { test } from 'vitest';
import { MAX_SOURCE_BYTES } from '../../src-main/core/host/given-file.ts';
import { HARD_TEXTS } from '../support/hard-texts.ts';
import { expectRecipesOrMessage } from '../support/recipes.ts';

test.each(Object.entries(HARD_TEXTS))('1 MiB of %s gives recipes or a message', (_, make) =>
  expectRecipesOrMessage(make(MAX_SOURCE_BYTES)),
);
