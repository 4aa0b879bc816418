import { McpUiError, toUiError } from '../../core/errors.js';
import { quote } from '../../core/util/text.js';
import type { Contents, Listing } from './contents.js';
import { nameOf, namesOtherKind, type Topic } from './entry.js';

/** Which topic is open: what the `selected` property resolves to. */
export class Selection {
  topic: Topic | undefined;
  error: McpUiError | undefined;

  #resolved: { name?: string; listing?: Listing } = {};

  /** Opens a topic that the user has picked, and returns the name that stands for it. */
  choose(topic: Topic, contents: Contents | undefined): string {
    const name = nameOf(topic);
    this.#resolved = { name, listing: contents?.listing };
    this.topic = topic;
    this.error = undefined;
    return name;
  }

  resolve(name: string | undefined, contents: Contents | undefined): void {
    const listing = contents?.listing;
    if (name === this.#resolved.name && listing === this.#resolved.listing) return;
    const before = name === this.#resolved.name ? this.error : undefined;
    this.#resolved = { name, listing };
    this.topic = this.error = undefined;
    if (!name || !contents || !listing) return;
    try {
      this.topic = contents.catalog.resolve(name);
    } catch (cause) {
      const isOtherKind = namesOtherKind(name);
      if (isOtherKind) this.topic = contents.find(name);
      // No error while a list is loading or has failed: the name may be in that list.
      if (this.topic || listing.isLoading || listing.lacksList) return;
      const error = isOtherKind
        ? new McpUiError('unknown-tool', `The catalog lists nothing named ${quote(name)}.`)
        : toUiError(cause);
      // Reuse the last error object, so that `mcp-error` does not fire again for it.
      this.error = error.message === before?.message ? before : error;
    }
  }
}
