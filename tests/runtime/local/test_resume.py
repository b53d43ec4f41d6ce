import random
import resource
import signal
import subprocess
import time
from collections import Counter

import pytest

from crawler_factory.core.deadline import Deadline
from crawler_factory.discovery.walk.leases import LeaseLost, ShardLease
from tests.shop import shop
from tests.sites import Reply, index, page, urlset, walk_here


def many_sitemaps(files=30, each=400):
    site = {f"/s{n}.xml": urlset(*(f"/p/{n * (each - 9) + m}" for m in range(each))) for n in range(files)}
    return {"/": page(), "/sitemap.xml": index(*site)} | {
        path: Reply(xml, delay=0.02) for path, xml in site.items()
    }


def linked_pages():
    return {
        f"/{n or ''}": page(*(f"/{m}" for m in (3 * n + 1, 3 * n + 2, 3 * n + 3, n // 2 + 1) if m < 90))
        for n in range(90)
    }


def kill_after(cli, site, requests, rng, *args):
    """Kill at a seeded point: after so many more requests, and a moment."""
    target = len(site.requests) + requests
    # It may finish first, and would then wait for ever to print into a pipe that nobody reads.
    with cli.start(*args, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and len(site.requests) < target:
            time.sleep(0.001)
        time.sleep(rng.uniform(0, 0.06))
        process.kill()
        process.communicate()


def finished_sitemaps(cli, session):
    job = cli.job(session)
    return {
        "/" + shard.urls[0].rpartition("/")[2]
        for shard in job.store.shards.all("sitemap-")
        if shard.state == "done"
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("files", [many_sitemaps, linked_pages])
def test_kills_at_any_point_lose_nothing_and_repeat_no_finished_shard(cli, serve, files, seed):
    site, rng = serve(files()), random.Random(seed)
    unbroken, _ = cli.map(site)
    share = len(site.requests) // 2
    kill_after(cli, site, rng.randint(1, share), rng, "map", site.origin, "--rate", 1000)
    session = cli.latest_session()
    kill_after(cli, site, rng.randint(1, share), rng, "resume", session)
    finished = finished_sitemaps(cli, session)
    site.requests.clear()
    assert sorted(url.removeprefix(site.origin) for url in cli("resume", session).stdout.split()) == unbroken
    assert not finished & set(site.paths)


@pytest.mark.parametrize("requests", [3, 14, 24, 31])
def test_a_killed_discovery_gives_the_same_blueprint(cli, serve, requests):
    site = serve(shop())
    unbroken = cli.discover(site)
    kill_after(cli, site, requests, random.Random(requests), "discover", site.origin, "--rate", 1000)
    assert cli.json("resume", cli.latest_session()) | {"session": unbroken["session"]} == unbroken


@pytest.mark.parametrize("room", [40_000, 150_000, 400_000])
def test_a_full_disk_is_named_and_resume_finishes(cli, serve, room):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    site = serve(many_sitemaps(files=3, each=9000))
    _, said = cli.map(site, preexec_fn=fill_the_disk, exits=1)
    assert "Cannot use" in said
    assert f"resume {cli.latest_session()}" in said
    assert len(cli("resume", cli.latest_session()).stdout.split()) == 3 * 8991 + 9 + 1


def test_two_processes_on_one_session_do_no_harm(cli, serve):
    site = serve(many_sitemaps())
    kill_after(cli, site, 1, random.Random(0), "map", site.origin, "--rate", 1000)
    session = cli.latest_session()
    site.requests.clear()
    with cli.start("resume", session) as one, cli.start("resume", session) as other:
        outputs = [process.communicate()[0] for process in (one, other)]
    assert outputs[0] == outputs[1]
    assert len(outputs[0].split()) == 30 * 391 + 9 + 1
    assert max(Counter(site.paths).values()) == 1


@pytest.mark.parametrize("shuffles", [False, True], ids=["steady", "different at each reading"])
def test_a_shard_too_big_for_any_deadline_still_finishes(serve, new_job, monkeypatch, shuffles):
    monkeypatch.setattr("crawler_factory.discovery.walk.sitemaps.PART_ENTRIES", 100)
    wanted, rng = [f"/p/{n:03}" for n in range(450)], random.Random(1)

    def files(request):
        listed = rng.sample(wanted, len(wanted)) if shuffles else wanted
        return urlset(*listed) if request.path == "/sitemap.xml" else None

    site = serve(files)
    paths, _ = walk_here(new_job(site.origin, sitemaps_only=True), Deadline(0))
    assert paths == wanted
    assert site.paths.count("/sitemap.xml") == (2 if shuffles else 5)


def test_a_worker_that_has_lost_its_lease_cannot_undo_the_next_ones_work(serve, new_job):
    job = new_job(
        serve({"/sitemap.xml": urlset("/a")}).origin, sitemaps_only=True, limits={"response_seconds": 60}
    )
    walk_here(job)
    shard = next(job.store.shards.all()).id
    job.store.shards.change(shard, lambda stored: stored.model_copy(update={"state": "pending"}))
    slow = ShardLease.take(job, shard)
    assert ShardLease.take(job, shard) is None
    job.store.shards.change(shard, lambda stored: stored.model_copy(update={"lease": None, "state": "done"}))
    with pytest.raises(LeaseLost):
        slow.release()
    assert job.store.shards.get(shard).state == "done"


@pytest.mark.parametrize("command", ["replay", "resume"])
def test_a_failed_sitemap_is_kept_with_its_reason_and_alone_is_tried_again(cli, serve, command):
    site = serve({"/": page(), "/sitemap.xml": index("/1.xml", "/2.xml"), "/1.xml": urlset("/a")})
    paths, said = cli.map(site, "--sitemaps-only", exits=3)
    assert paths == ["/a"]
    assert f"the server answered 404. ({site.origin}/2.xml)" in said
    site.files["/2.xml"] = urlset("/b")
    site.requests.clear()
    assert cli(command, cli.latest_session()).stdout.split() == [f"{site.origin}/a", f"{site.origin}/b"]
    assert site.paths == ["/2.xml"]


def test_replay_follows_the_links_of_a_page_that_was_down(cli, serve):
    site = serve({"/": page("/a", "/b"), "/a": page(), "/b": Reply(status=500), "/c": page()})
    assert cli.map(site)[0] == ["/", "/a"]
    site.files["/b"] = page("/c")
    site.requests.clear()
    assert len(cli("replay", cli.latest_session()).stdout.split()) == 4
    assert site.paths == ["/b", "/c"]
