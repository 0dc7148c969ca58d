"""Decoding from any key frame, with every picture tied to the packet that it came from."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np

from tracking.video import effort
from tracking.video.files import BARE_STREAMS, open_video
from tracking.video.index import (
    NONE,
    REPEAT,
    SECOND_FIELD,
    Index,
    has_display_times,
    read_mp4_table,
    read_packets,
    scan,
)


class Decoder:
    """One open file, for one thread at a time."""

    def __init__(self, paths: Sequence[Path], threaded: bool = True) -> None:
        self._paths = paths
        self._threads = effort.threads if threaded else 1
        self._open()

    def _open(self) -> None:
        self.container, self.stream = open_video(self._paths)
        self._codec = self.stream.codec_context
        self._codec.thread_type = "AUTO"
        self._codec.thread_count = self._threads
        self._unread = True
        self._busy = self._failed = False

    def close(self) -> None:
        self._codec.flush_buffers()
        self.container.close()

    def scan(self) -> np.ndarray:
        """The table of the file's packets."""
        if self.container.format.name.startswith("mov"):
            self._rewind()
            if (table := read_mp4_table(self._paths[0], self.container, self.stream)) is not None:
                return table
        self._rewind()
        return scan(self.container, self.stream)

    def packets(self, table: np.ndarray, first: int) -> Iterator[tuple[int, av.Packet]]:
        """Packets from number `first` of the table on, with their numbers."""
        places = table["place"]
        number = first
        for packet in self._seek(table, first):
            if packet.pos is not None and (number >= len(places) or packet.pos != places[number]):
                # Around damage, a demuxer may not give what it gave on its first pass.
                matches = np.flatnonzero(places[number:] == packet.pos)
                if not len(matches):
                    continue
                number += int(matches[0])
            if number >= len(places):
                return
            yield number, packet
            number += 1

    def _seek(self, table: np.ndarray, first: int) -> Iterator[av.Packet]:
        """Seeks land early or late by format, so aim ever earlier until the very packet turns up."""
        place, size = table["place"][first], table["size"][first]
        clock = "pts" if has_display_times(self.container) else "dts"
        by_byte = self.container.format.name in ("mpegts", "mpeg", *BARE_STREAMS)
        stamp = NONE if by_byte else table[clock][first]
        back = 0
        while back < first and place != NONE:
            aim = table[first - back]
            back = 4 * back + 2
            target = aim["place"] if by_byte else aim[clock] if aim[clock] != NONE else aim["dts"]
            if target == NONE:
                continue
            self._unread = False
            try:
                self.container.seek(int(target), stream=self.stream, unsupported_byte_offset=by_byte)
            except av.FFmpegError:
                continue
            packets = read_packets(self.container, self.stream)
            for packet in packets:
                if packet.pos == place and packet.size == size and stamp in (NONE, getattr(packet, clock)):
                    return chain([packet], packets)
                if (packet.pos or 0) > place:
                    break
        self._rewind()
        return islice(read_packets(self.container, self.stream), first, None)

    def _rewind(self) -> None:
        """Get ready to read from the very first packet, which no seek is sure to reach."""
        if not self._unread:
            self.container.close()
            self.container, self.stream = open_video(self._paths)
        self._unread = False

    def decode(self, packets: Iterable[tuple[int, av.Packet]]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Pictures in display order, each with the number of its packet."""
        if self._busy:
            self._send(None)  # so that damage in packets still under way comes to light
        self._codec.flush_buffers()
        if self._failed:  # what a broken picture leaves in a decoder outlasts a flush and spoils later ones
            self.container.close()
            self._open()
        for number, packet in packets:
            packet.pts, packet.dts = number, None  # the decoder hands `pts` on to the picture
            yield from self._send(packet)
        yield from self._send(None)

    def _send(self, packet: av.Packet | None) -> list[tuple[int, av.VideoFrame]]:
        self._busy = packet is not None
        try:
            pictures = self._codec.decode(packet)
        except av.FFmpegError:
            self._failed = True
            return []
        for picture in pictures:
            self._failed |= picture.is_corrupt
        return [(picture.pts, picture) for picture in pictures if picture.pts is not None]

    def key_picture(self, index: Index, frame: int) -> av.VideoFrame | None:
        """A frame from its own packet alone, if it is a key frame that decodes so."""
        key = index.key_before(frame)
        first = int(index.key_packets[key])
        roles = index.packets["frame"][first : first + 2]
        if roles[0] != frame:
            return None
        count = 2 if roles[-1] == SECOND_FIELD else 1
        pictures = self.decode(islice(self.packets(index.packets, first), count))
        return next((picture for _, picture in pictures if not picture.is_corrupt), None)

    def play(self, index: Index, start: int) -> Generator[tuple[int, av.VideoFrame]]:
        """The sound frames from a key frame at or before `start` to the end, with their numbers."""
        key = index.key_before(start)
        run = self._play_from(index, key)
        first = next(run, None)
        if key and not self._failed and (first is None or first[0] > start):
            # Where the picture is refreshed strip by strip, a key frame only begins the refresh.
            run = self._play_from(index, key - 1)
            first = next(run, None)
        if first:
            yield first
            yield from run

    def _play_from(self, index: Index, key: int) -> Iterator[tuple[int, av.VideoFrame]]:
        """Damage spoils what is decoded after it, so skip that and begin afresh at the next key frame."""
        while True:
            for frame, number, picture, damage in self._checked(index, key):
                if damage is None or number < damage:
                    yield frame, picture
                elif (later := index.key_before(frame)) > key and index.key_packets[later] > damage:
                    key = later
                    break
            else:
                return

    def _checked(self, index: Index, key: int) -> Iterator[tuple[int, int, av.VideoFrame, int | None]]:
        """Each frame with its packet's number, its picture, and the first damaged packet so far.

        A picture waits until all those that were decoded before it have come out or gone missing.
        """
        awaited: dict[int, tuple[int, int]] = {}  # by packet: its frame, and the latest frame fed by then
        waiting: deque[tuple[int, int, int, av.VideoFrame]] = deque()
        damaged: list[int] = []
        last = int(index.key_frames[key]) - 1 if key else -1

        def feed(first_frame: int) -> Iterator[tuple[int, av.Packet]]:
            frames, latest = index.packets["frame"], -1
            for number, packet in self.packets(index.packets, int(index.key_packets[key])):
                frame = frames.item(number)
                if frame >= first_frame:
                    latest = max(latest, frame)
                    awaited[number] = frame, latest
                if number in index.holes and not index.packets["key"][number]:
                    damaged.append(number)
                if frame != REPEAT:
                    yield number, packet

        def give_up(before: float) -> None:
            missing = [number for number, (frame, _) in awaited.items() if frame < before]
            for number in missing:
                del awaited[number]
            if self._failed:  # without an error, these are frames that the encoder dropped
                damaged.extend(missing)

        for number, picture in self.decode(feed(last + 1)):
            if picture.is_corrupt:
                damaged.append(number)
            frame, latest = awaited.pop(number, (-1, -1))
            if frame > last:
                if frame > last + 1:
                    give_up(frame)
                last = frame
                waiting.append((latest, frame, number, picture))
                while waiting and waiting[0][0] <= last:
                    yield *waiting.popleft()[1:], min(damaged, default=None)
        give_up(np.inf)
        for entry in waiting:
            yield *entry[1:], min(damaged, default=None)
