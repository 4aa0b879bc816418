import type { LitElement } from 'lit';

/**
 * Gives a frame its height from the moment it joins a page until its first render, which comes a
 * little later. A page can then scroll to a frame that it has just added, and stay there.
 */
export function reserveRoom(host: LitElement, height: () => number): void {
  let room: HTMLElement | undefined;
  host.addController({
    hostConnected() {
      if (host.hasUpdated) return;
      room ??= host.renderRoot.appendChild(host.ownerDocument.createElement('div'));
      room.className = 'reserved';
      room.style.height = `${height()}px`;
    },
    hostUpdate() {
      room?.remove();
      room = undefined;
    },
  });
}
