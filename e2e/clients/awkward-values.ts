// Values for arguments and variables that are easily damaged on their way to a server.

/** Every agent must pass these on. */
export const AWKWARD = [
  'two words',
  ' padded ',
  '',
  `it's "quoted"`,
  'C:\\Users\\Zoë\\new\\',
  '日本語 🙂',
  'line\nbreak\ttab',
  'a=b; c & d | e > f *',
  '# not: a comment',
  '--flag',
  'true',
  '007',
  '5$',
];

/** Some agents rewrite these. Whichever Patchbay does not stop must arrive as they are. */
export const TOUCHY = [
  'pa$TRAP',
  'pa$unset',
  '${TRAP}',
  '${TRAP:-x}',
  '${env:TRAP}',
  '{env:TRAP}',
  '${{ secrets.TRAP }}',
  '${{ x }}',
  '%TRAP%',
  '$$',
  'a$$b',
  '\\$5',
  '$(echo ran)',
  '`echo ran`',
  '!echo ran',
  '$!',
  '~',
  'a ~/b',
];
