import os
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from web import Site, serve


def passed(headers):
    """Only MCP's own headers, and never the user's cookies or password."""
    names = ("accept", "content-type", "last-event-id")
    return {k: v for k, v in headers.items() if k.lower() in names or k.lower().startswith("mcp-")}


class Proxy(Site):
    def api(self, body):
        request = Request(os.environ["MCP_URL"], body or None, passed(self.headers), method=self.command)
        if "MCP_TOKEN" in os.environ:
            request.add_unredirected_header("Authorization", f"Bearer {os.environ['MCP_TOKEN']}")
        try:
            answer = urlopen(request)
        except HTTPError as refusal:
            answer = refusal
        except OSError:
            return self.reply({"detail": "The MCP server is down"}, 502)
        with answer:
            self.send_response(answer.status)
            for name, value in passed(answer.headers).items():
                self.send_header(name, value)
            self.send_header("Cache-Control", "no-store")
            self.send_header("Content-Security-Policy", "sandbox")
            self.end_headers()
            # Progress and questions are streamed, so pass each piece on as it comes.
            while piece := answer.read1():
                self.wfile.write(piece)


serve(Proxy)
