import type { ComponentProps, ReactElement } from 'react';

/** A button that does nothing while its own work runs. A disabled one would lose the keyboard's focus. */
export function BusyButton({ isBusy, onClick, ...rest }: ComponentProps<'button'> & { isBusy: boolean }): ReactElement {
  return <button type="button" {...rest} aria-disabled={isBusy} onClick={isBusy ? undefined : onClick} />;
}
