from app.system.instance import Instance


async def test_one_holder_at_a_time_hears_the_others(tmp_path):
    first, second, heard = Instance(tmp_path, "engine"), Instance(tmp_path, "engine"), []
    assert (second.taken, await second.tell("look")) == (False, False)
    assert await first.claim(heard.append)
    assert not await second.claim(heard.append)
    assert (second.taken, await second.tell("look"), heard) == (True, True, ["look"])
    first.release()
    assert await second.claim(heard.append)
    second.release()


async def test_a_word_without_the_token_is_not_heard(tmp_path):
    holder, heard = Instance(tmp_path, "engine"), []
    await holder.claim(heard.append)
    address = tmp_path / "engine.address"
    address.write_text(f"{address.read_text().split()[0]} guess")
    assert (await Instance(tmp_path, "engine").tell("quit"), heard) == (False, [])
    holder.release()
