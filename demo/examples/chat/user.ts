// Stands in for a login. Each of the two sample users has their own servers and their own chat.
export const USERS = ['alice', 'bob'];

export const user = /\bmcp_demo_user=(alice|bob)\b/.exec(document.cookie)?.[1] ?? 'alice';

const signIn = (name: string): string =>
  (document.cookie = `mcp_demo_user=${name}; samesite=strict`);
signIn(user);

export function switchTo(name: string): void {
  signIn(name);
  location.reload();
}
