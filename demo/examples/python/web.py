import base64, hmac, json, os
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

LOGIN = b"Basic " + base64.b64encode(f"demo:{os.environ['PASSWORD']}".encode())


class Site(SimpleHTTPRequestHandler):
    def route(self):
        # Replace this with your own login.
        if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), LOGIN):
            return self.reply({"detail": "Sign in"}, 401)
        if not self.path.startswith("/api/"):
            return super().do_GET()
        # A browser sends the login with other sites' requests too.
        if self.headers.get("Sec-Fetch-Site") != "same-origin":
            return self.reply({"detail": "Not from this site"}, 403)
        self.api(self.rfile.read(int(self.headers.get("Content-Length", 0))))

    do_GET = do_HEAD = do_POST = do_DELETE = route

    def reply(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Cache-Control", "no-store")
        if status == 401:
            self.send_header("WWW-Authenticate", 'Basic realm="demo"')
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


def serve(site):
    address = ("127.0.0.1", int(os.environ.get("PORT", 8000)))
    server = ThreadingHTTPServer(address, lambda *args: site(*args, directory="public"))
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
