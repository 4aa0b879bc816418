'use client';

import dynamic from 'next/dynamic';
import '../../../chat/chat.css';

// The example keeps its transcript in the browser, so it is not rendered on the server.
const Chat = dynamic(() => import('../../../chat/chat.tsx').then(({ Chat }) => Chat), {
  ssr: false,
});

export default function Page() {
  return <Chat />;
}
