import { Component, type ReactNode } from "react";

interface BoundaryProps {
  fallback(error: Error): ReactNode;
  children: ReactNode;
}

/** Keeps a part that fails to render from blanking everything around it. */
export class Boundary extends Component<BoundaryProps, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
