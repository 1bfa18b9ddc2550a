import { Fragment, type ReactElement } from 'react';

/** Lets a long path wrap after a separator. Browsers would otherwise break it in the middle of a name. */
export function PathText({ path }: { path: string }): ReactElement {
  return (
    <>
      {path.split(/(?<=[^\\/\s][\\/])/).map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a path have no identity but their place
        <Fragment key={index}>
          {index > 0 && <wbr />}
          {part}
        </Fragment>
      ))}
    </>
  );
}
