import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';

export type FrameState = 'idle' | 'loading' | 'ready' | 'error' | 'closed';

export const DISPLAY_MODES = ['inline', 'fullscreen', 'pip'] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];

/** The SDK's host context, with any subset of the style variables. */
export type HostContext = {
  [Key in keyof McpUiHostContext]: Key extends 'styles'
    ? { variables?: Record<string, string | undefined>; css?: { fonts?: string } }
    : McpUiHostContext[Key];
};
