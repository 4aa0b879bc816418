import { MB } from '../../core/limits.js';
import { asRecord, asString, sizeOf, type JsonObject } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { warnOnce } from '../../core/util/warn.js';
import { isModern, isOverHttp, type SdkClient } from './client.js';
import { headerParamsOf, type HeaderParams } from './header-params.js';

export interface ToolNeeds {
  headerParams: HeaderParams | undefined;
  /** Protocol 2025-11-25: the tool has `taskSupport: 'required'`, so it must run as a task. */
  needsTask: boolean;
}

const indexes = new WeakMap<SdkClient, Map<unknown, ToolNeeds>>();

/** How a tool must be called, if a list with that tool has passed through this client. */
export const needsOf = (client: SdkClient, name: string): ToolNeeds | undefined =>
  indexes.get(client)?.get(name);

/** Indexes one page of `tools/list`, and returns it without tools that misuse `x-mcp-header`. */
export function learnTools(client: SdkClient, page: JsonObject, isFirst: boolean): JsonObject {
  if (!Array.isArray(page.tools)) return page;
  const index = indexes.get(client) ?? new Map<unknown, ToolNeeds>();
  indexes.set(client, index);
  // Removed tools would pile up. Clear only a large index: a tool call may be about to read it.
  if (isFirst && sizeOf([...index.keys()]) > MB) index.clear();
  const usesHeaders = isModern(client) && isOverHttp(client);
  const tools = page.tools.filter((tool: unknown) => {
    const { name, execution } = asRecord(tool);
    const { params: headerParams, problem } = usesHeaders ? headerParamsOf(tool) : {};
    if (problem)
      warnOnce(`The tool ${quote(asString(name) ?? '')} is left out: its x-mcp-header ${problem}.`);
    index.set(name, {
      headerParams,
      needsTask: !isModern(client) && asRecord(execution).taskSupport === 'required',
    });
    return !problem;
  });
  return { ...page, tools };
}
