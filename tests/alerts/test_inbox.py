import pytest
from corpora import topic_word

from eigentext.alerts.inbox import Inbox, add_with_alerts
from eigentext.alerts.profiles import Profiles
from eigentext.store.catalogue import Catalogue

pytestmark = pytest.mark.usefixtures("profiles")


def test_each_user_gets_their_own_alerts_once(docs, news):
    Profiles(docs, "other").save("one", topic_word(1, 0))
    assert add_with_alerts(docs, news).added == 10
    add_with_alerts(docs, news)
    assert [alert.document for alert in Inbox(docs).pending()] == ["n0", "n5"]
    assert [alert.document for alert in Inbox(docs, "other").pending()] == ["n1", "n6"]


def test_documents_and_alerts_are_one_commit(docs, news, monkeypatch):
    def fail(*arguments):
        raise OSError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Catalogue, "commit_to", fail)
        with pytest.raises(OSError, match="full"):
            add_with_alerts(docs, news)
    assert (len(docs), Inbox(docs).alerts()) == (200, [])
    add_with_alerts(docs, news)
    assert (len(docs), len(Inbox(docs).alerts())) == (210, 2)


def test_an_alert_stays_pending_until_it_is_taken(docs, news):
    add_with_alerts(docs, news)
    inbox, sent = Inbox(docs), []

    def fail_on_the_second(alert):
        sent.append(alert.id)
        if len(sent) == 2:
            raise OSError("down")

    with pytest.raises(OSError, match="down"):
        inbox.deliver(fail_on_the_second)
    assert [alert.status for alert in inbox.alerts()] == ["delivered", "pending"]
    assert inbox.clear() == 1
    assert inbox.deliver(fail_on_the_second) == 1
    assert sent[1] == sent[2] != sent[0]


def test_a_near_duplicate_of_an_earlier_alert_is_held(docs, news):
    add_with_alerts(docs, news)
    add_with_alerts(docs, [{"id": "copy", "text": news[0]["text"].upper() + " (corrected)"}])
    first, _, copy = Inbox(docs).alerts()
    assert (copy.status, copy.repeats) == ("held", first.id)
    assert len(Inbox(docs).pending()) == 2


def test_only_the_stored_text_of_a_repeated_id_counts(docs, news):
    add_with_alerts(docs, [news[0], news[1] | {"id": "n0"}, news[5]], replace=True)
    assert [alert.document for alert in Inbox(docs).alerts()] == ["n5"]


def test_compacting_erases_what_names_a_removed_document(docs, news):
    add_with_alerts(docs, [news[0] | {"id": "secret-name"}])
    docs.remove("secret-name")
    docs.compact()
    assert Inbox(docs).alerts() == Inbox(docs).pending() == []
    assert not any(b"secret-name" in p.read_bytes() for p in docs.path.rglob("*") if p.is_file())
