from crawler_factory.job import session_lock


def test_one_holder_at_a_time(new_job):
    job = new_job("https://example.com")
    first, second = session_lock(job), session_lock(job)
    assert (first.take(), second.take(), second.is_taken) == (True, False, True)
    second.release()
    assert first.renew()
    first.release()
    assert second.take()


def test_an_expired_holder_can_neither_renew_nor_release_its_successor(new_job):
    job = new_job("https://example.com")
    expired, successor = session_lock(job, seconds=-1), session_lock(job)
    assert expired.take()
    assert successor.take()
    assert not expired.renew()
    expired.release()
    assert successor.is_taken
