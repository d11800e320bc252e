"""What all requests to one running server share: the collection, the jobs and who is signed in."""

import secrets
from collections import OrderedDict

from starlette.requests import HTTPConnection

from eigentext.core.files import StrPath
from eigentext.server.accounts import Accounts, digest_of, new_token
from eigentext.server.options import ServeOptions
from eigentext.service.desk import Desk, Home, User
from eigentext.service.jobs import Jobs

_MOST_SESSIONS = 10_000


class Site:
    def __init__(self, collection: StrPath, token: str, options: ServeOptions) -> None:
        self.home, self.options, self.jobs = Home(collection), options, Jobs()
        self._launch_digest = digest_of(token)
        # Browsers send a cookie to every port of a host, so it must not be the token itself.
        self._sessions: OrderedDict[str, str] = OrderedDict()

    def user_with_token(self, token: str) -> User | None:
        return self._user_with(digest_of(token))

    def user_with_session(self, session: str) -> User | None:
        digest = self._sessions.get(session)
        return self._user_with(digest) if digest else None

    def sign_in(self, token: str) -> str:
        session = new_token()
        self._sessions[session] = digest_of(token)
        if len(self._sessions) > _MOST_SESSIONS:
            self._sessions.popitem(last=False)
        return session

    def sign_out(self, session: str) -> None:
        self._sessions.pop(session, None)

    def _user_with(self, digest: str) -> User | None:
        if secrets.compare_digest(digest, self._launch_digest):
            return User()
        return Accounts(self.home.docs).user_with(digest) if self.home.is_built else None


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


def desk_of(request: HTTPConnection) -> Desk:
    site, user = site_of(request), request.scope["user"]
    return Desk(site.home, user, lambda job: site.jobs.get(user, job).result)
