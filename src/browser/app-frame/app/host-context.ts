import type { Tool } from '@modelcontextprotocol/client';
import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import { asRecord, asString, isRecord, withoutNulls } from '../../../core/util/json.js';
import { ancestry } from '../../ui/theme.js';
import { readHostFonts, type HostFonts } from './sandbox/host-fonts.js';
import { styleVariables } from './style-variables.js';

/** Normalizes a tool's schemas, because ext-apps 1 and 2 reject some valid JSON Schema. */
export function portableTool(tool: Tool): Tool {
  const portable = (schema: unknown): Tool['inputSchema'] => {
    const { properties, required, ...rest } = asRecord(schema);
    const fields = Object.entries(asRecord(properties)).map(([k, v]) => [k, asRecord(v)]);
    return {
      ...rest,
      type: 'object',
      ...(isRecord(properties) && { properties: Object.fromEntries(fields) }),
      ...(Array.isArray(required) && { required }),
    };
  };
  const { inputSchema, outputSchema } = tool;
  return {
    ...tool,
    inputSchema: portable(inputSchema),
    ...(outputSchema && { outputSchema: portable(outputSchema) }),
  };
}

/** The part of an app's host context that comes from the web page: styles, locale and device. */
export function pageContext(element: Element): McpUiHostContext {
  const style = getComputedStyle(element.shadowRoot?.querySelector('.root') ?? element);
  const lang = ancestry(element).find((node) => node.getAttribute('lang'));
  return {
    styles: { variables: styleVariables(style) as never },
    locale: lang?.getAttribute('lang') ?? navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: 'web',
    deviceCapabilities: {
      touch: navigator.maxTouchPoints > 0,
      hover: matchMedia('(hover: hover)').matches,
    },
  };
}

export const fontsIn = (given: unknown): HostFonts =>
  readHostFonts(asRecord(asRecord(asRecord(given).styles).css).fonts);

export function withOverrides(base: McpUiHostContext, given: unknown): McpUiHostContext {
  const overrides = withoutNulls(asRecord(given));
  const styles = withoutNulls(asRecord(overrides.styles));
  const { css: fonts } = fontsIn(given);
  if (fonts) styles.css = { ...asRecord(styles.css), fonts };
  // Keep only the specification's style variables: any other fails an ext-apps 2.2 handshake.
  const variables = Object.entries(base.styles?.variables ?? {}).map(([name, value]) => [
    name,
    asString(asRecord(styles.variables)[name]) ?? value,
  ]);
  return {
    ...base,
    ...overrides,
    styles: { ...styles, variables: Object.fromEntries(variables) as never },
  };
}
