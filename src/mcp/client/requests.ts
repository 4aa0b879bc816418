// Turns an adapter's lists and reads into MCP requests on one client.
import {
  declaredParams,
  emptyResult,
  operationOf,
  type OperationName,
} from '../../core/operations.js';
import { asRecord } from '../../core/util/json.js';
import { isModern, send, type SdkClient } from './client.js';
import { learnTools } from './tool-index.js';

export async function lookUp(
  client: SdkClient,
  name: OperationName,
  given: object,
  signal: AbortSignal,
): Promise<unknown> {
  const { method, capability, listField } = operationOf(name);
  const capabilities = client.getServerCapabilities();
  if (capability && capabilities && !capabilities[capability]) return emptyResult(name);
  const result = await send(client, method, declaredParams(name, given), { signal });
  if (!listField) return result;
  const page = learnTools(client, asRecord(result), !('cursor' in given));
  // Since 2026-07-28, `nextCursor: ''` means that more pages follow. `nextCursorOf` detects that
  // protocol by `cacheScope`, so make sure that the field is there.
  return isModern(client) ? { cacheScope: 'private', ...page } : page;
}
