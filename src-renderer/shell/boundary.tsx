import { Component, type ReactNode } from 'react';

/** A fault in one screen must not leave a blank window. React offers this only to classes. */
export class Boundary extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    // The screens are mounted afresh, at the first step.
    const restart = (): void => this.setState({ hasFailed: false });
    return (
      <div className="root">
        <main className="alone stack" role="alert">
          <h1>Something went wrong</h1>
          <p className="muted">This screen could not be shown. Your settings files are whole.</p>
          <button type="button" className="primary" onClick={restart}>
            Start again
          </button>
        </main>
      </div>
    );
  }
}
