import type { ReactElement, ReactNode } from 'react';

interface SettingRowProps {
  name: string;
  /** Under the name. */
  note?: ReactNode;
  /** Its value and its buttons, at the row's end. */
  children?: ReactNode;
}

/** A row of the card at the top of a server's page. */
export function SettingRow({ name, note, children }: SettingRowProps): ReactElement {
  return (
    <li className="row setting">
      <div className="grow">
        <span className="name">{name}</span>
        <div className="help">{note}</div>
      </div>
      {children}
    </li>
  );
}
