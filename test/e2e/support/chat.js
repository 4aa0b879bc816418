// Uses the chat example's page.

export function chatIn(page) {
  const cards = page.locator('mcp-app-frame');
  const press = (name, scope = page) => scope.getByRole('button', { name, exact: true }).click();
  const idle = () => page.locator('main > form').getByText('Send').waitFor();
  return {
    cards,
    press,
    idle,
    async addServer(url) {
      const panel = page.locator('mcp-server-list');
      await panel.locator('[part~=url]').fill(url);
      await Promise.all([
        page.waitForResponse((response) => response.request().method() === 'POST'),
        panel.locator('[part~=url]').press('Enter'),
      ]);
      await panel.locator('[part~=server]').first().waitFor();
    },
    /** Sends a suggestion, and returns the card of the call that it leads to. */
    async ask(suggestion) {
      await idle();
      const index = await cards.count();
      await press(suggestion);
      return cards.nth(index);
    },
  };
}

/** Playwright scrolls each time it retries a click, and the card ignores a button that just moved. */
export async function answer(card, name) {
  const button = card.getByRole('button', { name, exact: true });
  await button.scrollIntoViewIfNeeded();
  await card.locator('[data-settled]').waitFor();
  await button.click();
}

export const inStage = (card, stage) => card.locator('.status', { hasText: stage }).waitFor();
