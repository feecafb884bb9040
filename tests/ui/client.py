"""A visitor that speaks Streamlit's protocol over its websocket, far cheaper than a browser."""

import re
from contextlib import asynccontextmanager
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Client:
    def __init__(self, socket):
        self.socket = socket

    async def ask(self, query="", typed=None, page=""):
        """Ask for a run of the page. `typed` is a box's id and its text."""
        request = BackMsg()
        request.rerun_script.query_string = query
        request.rerun_script.page_name = page
        if typed:
            request.rerun_script.widget_states.widgets.add(id=typed[0], string_value=typed[1])
        await self.socket.send(request.SerializeToString())

    async def answer(self):
        """The elements of the next run that is not cut short by a newer one."""
        elements = []
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            if message.WhichOneof("type") != "script_finished":
                elements.append(message.delta.new_element)
            elif message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                elements = []
            else:
                return elements

    async def run(self, query="", typed=None, page=""):
        await self.ask(query, typed, page)
        return await self.answer()

    async def open(self, query="", page=""):
        """The id of the page's first box."""
        elements = await self.run(query, page=page)
        return next(filter(None, (each.text_input.id or each.text_area.id for each in elements)))


@asynccontextmanager
async def visiting(address):
    async with connect(f"ws{address[4:]}/_stcore/stream", max_size=None, proxy=None) as socket:
        yield Client(socket)


def played(elements):
    """The data of the page's players."""
    return "".join(each.bidi_component.json for each in elements)


def process_status(process, field):
    """A number from Linux's /proc: VmRSS and VmHWM are in kB."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
