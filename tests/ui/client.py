"""A visitor that speaks Streamlit's protocol over its websocket, far cheaper than a browser."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from uuid import uuid4

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Client:
    def __init__(self, socket, address):
        self.socket = socket
        self.address = address
        self.session = ""
        self.widgets = {}  # states by id, which are sent with every request

    async def ask(self, query="", typed=None, page=""):
        """Ask for a run of the page. `typed` is a box's id and its text."""
        request = BackMsg()
        request.rerun_script.query_string = query
        request.rerun_script.page_name = page
        request.rerun_script.widget_states.widgets.extend(self.widgets.values())
        if typed:
            request.rerun_script.widget_states.widgets.add(id=typed[0], string_value=typed[1])
        await self.socket.send(request.SerializeToString())

    async def answer(self):
        """The elements of the next run that is not cut short by a newer one."""
        elements = []
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            self.session = message.new_session.initialize.session_id or self.session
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

    async def choose(self, page, label, option):
        """Set a select box. Returns the elements of the next run."""
        box = next(e.selectbox for e in await self.run(page=page) if e.selectbox.label == label)
        self.widgets[box.id] = WidgetState(id=box.id, string_value=option)
        return await self.run(page=page)

    async def upload(self, elements, name, content):
        """Put a file in the first uploader among `elements`, for the next run to read."""
        uploader = next(filter(None, (each.file_uploader.id for each in elements)))
        file_id = uuid4().hex
        await asyncio.to_thread(self._put, file_id, name, content)
        state = self.widgets[uploader] = WidgetState(id=uploader)
        state.file_uploader_state_value.uploaded_file_info.add(file_id=file_id, name=name)

    async def click(self, elements, label, page):
        button = next(each.button.id for each in elements if each.button.label == label)
        self.widgets[button] = WidgetState(id=button, trigger_value=True)
        await self.ask(page=page)
        del self.widgets[button]
        return await self.answer()

    def _put(self, file_id, name, content):
        with requests.Session() as http:
            http.trust_env = False  # no proxy
            token = http.get(f"{self.address}/_stcore/health").cookies["_streamlit_xsrf"]
            url = f"{self.address}/_stcore/upload_file/{self.session}/{file_id}"
            sent = http.put(url, files={"file": (name, content)}, headers={"X-Xsrftoken": token})
            sent.raise_for_status()


@asynccontextmanager
async def visiting(address):
    async with connect(f"ws{address[4:]}/_stcore/stream", max_size=None, proxy=None) as socket:
        yield Client(socket, address)


def awaited(visit):
    """Run an async function in another thread, as Playwright keeps an event loop in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, visit()).result()


def played(elements):
    """The data of the page's players."""
    return "".join(each.bidi_component.json for each in elements)


def alerts(elements):
    """The text of the page's messages."""
    return "".join(each.alert.body for each in elements).replace("\\", "").replace("\u2060", "")


def process_status(process, field):
    """A number from Linux's /proc: VmRSS and VmHWM are in kB."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
