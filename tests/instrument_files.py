"""Small files in microscope makers' formats, by the formats' own writers where any exist."""

import io
import itertools
import struct
import tempfile
import zipfile
import zlib
from pathlib import Path

import imagecodecs
import mrcfile
import numpy as np
import tifffile
import zarr
from mrcfile.dtypes import HEADER_DTYPE
from nionswift_plugin.DM_IO import dm3_image_utils, parse_dm3

from tests.image_files import dim

_CZI_TYPES = {("uint8", 2): 0, ("uint16", 2): 1, ("float32", 2): 2, ("uint8", 3): 3}
_CZI_COMPRESSIONS = {
    0: lambda a: a.tobytes(),
    2: lambda a: imagecodecs.lzw_encode(a.tobytes()),
    4: lambda a: imagecodecs.jpegxr_encode(a, level=1.0),
    5: lambda a: imagecodecs.zstd_encode(a.tobytes()),
    6: lambda a: b"\3\1\1" + imagecodecs.zstd_encode(a.view("u1").reshape(-1, 2).T.tobytes()),
}


def czi_file(blocks, compression=0):
    """`blocks` pairs each array with its start along the axes, as in `{"X": 0, "C": 1}`."""

    def segment(kind, data):
        return struct.pack("<16sqq", kind, len(data), len(data)) + data

    body, entries = bytes(544), []
    for array, at in blocks:
        sizes = {"X": array.shape[1], "Y": array.shape[0]}
        axes = {"X": 0, "Y": 0} | at
        kind = _CZI_TYPES[array.dtype.name, array.ndim]
        entry = struct.pack("<2siqii6xi", b"DV", kind, len(body), 0, compression, len(axes))
        for axis, start in axes.items():
            size = sizes.get(axis, 1)
            entry += struct.pack("<4siifi", axis.encode(), start, size, 0, size)
        stored = array[..., ::-1] if array.ndim == 3 and compression != 4 else array
        data = _CZI_COMPRESSIONS.get(compression, np.ndarray.tobytes)(np.ascontiguousarray(stored))
        head = struct.pack("<iiq", 0, 0, len(data)) + entry
        body += segment(b"ZISRAWSUBBLOCK", head.ljust(256, b"\0") + data)
        entries.append(entry)
    distances = zip("XYZ", (5e-7, 5e-7, 2e-6), strict=True)
    xml = (
        "<ImageDocument><Metadata><Information><Image><Dimensions><Channels>"
        '<Channel Name="DAPI"/><Channel Name="GFP"/></Channels>'
        "<T><Positions><Interval><Increment>30</Increment></Interval></Positions></T>"
        "</Dimensions></Image></Information><Scaling><Items>"
        + "".join(f'<Distance Id="{a}"><Value>{m}</Value></Distance>' for a, m in distances)
        + "</Items></Scaling></Metadata></ImageDocument>"
    ).encode()
    metadata = segment(b"ZISRAWMETADATA", struct.pack("<i252x", len(xml)) + xml)
    directory = segment(b"ZISRAWDIRECTORY", struct.pack("<i124x", len(entries)) + b"".join(entries))
    header = struct.pack("<i48xqq444x", 1, len(body) + len(metadata), len(body))
    return segment(b"ZISRAWFILE", header) + body[544:] + metadata + directory


def czi_stack(tzc, **options):
    places = itertools.product(*map(range, tzc.shape[:3]))
    return czi_file([(tzc[at], dict(zip("TZC", at, strict=True))) for at in places], **options)


def _nikon_xml(name, value):
    if isinstance(value, dict):
        return f"<{name}>{''.join(_nikon_xml(*item) for item in value.items())}</{name}>"
    kind = {bool: "bool", int: "lx_int32", float: "double", str: "CLxStringW"}[type(value)]
    return f'<{name} runtype="{kind}" value="{value}"/>'


def nd2_file(tzc, compression=2, taken=None, calibrated=True, positions=False):
    """Version 2, whose metadata is XML. With `positions`, those take the place of times."""
    times, depths, channels, height, width, *colours = tzc.shape
    frames = np.moveaxis(tzc[..., ::-1] if colours else tzc, 2, 4)
    frames = frames.reshape(times * depths, height, -1)[:taken]
    stack = {"eType": 4, "uLoopPars": {"uiCount": depths, "dZStep": 2.0}}
    outer = {"uiCount": times, "dStart": 0.0, "dPeriod": 3e4, "dDuration": 0.0}
    if positions:
        outer = {"Points": {f"p{i}": {"dPosName": f"well {i}"} for i in range(times)}}
    light = {"pFluorescentProbe": {"m_sName": "dye"}}
    names = {f"a{c}": {"sDescription": ["DAPI", "GFP"][c], **light} for c in range(channels)}
    metadata = {
        "ImageAttributes": {
            **dict.fromkeys(("uiBpcInMemory", "uiBpcSignificant"), 8 * tzc.itemsize),
            **{"uiWidth": width, "uiHeight": height, "uiWidthBytes": frames[0, 0].nbytes},
            **{"uiComp": frames.shape[2] // width, "uiSequenceCount": len(frames)},
            "eCompression": compression,
        },
        "ImageMetadata": {
            "eType": 2 if positions else 1,
            "uLoopPars": outer,
            "ppNextLevelEx": {"a": stack},
        },
        "ImageMetadataSeq|0": {
            **{"bCalibrated": calibrated, "dCalibration": 0.5, "dTimeAbsolute": 0.0},
            **{"dXPos": 0.0, "dYPos": 0.0, "dZPos": 0.0},
            "sPicturePlanes": {"uiCount": channels, "sPlane": names},
        },
    }
    chunks = {name: _nikon_xml("variant", value).encode() for name, value in metadata.items()}
    chunks["CustomData|AcqTimesCache"] = (np.arange(len(frames)) // depths * 3e4).tobytes()
    pack = zlib.compress if compression == 0 else bytes
    chunks |= {f"ImageDataSeq|{i}": bytes(8) + pack(f.tobytes()) for i, f in enumerate(frames)}

    def chunk(name, data, room=32):
        return struct.pack(f"<IIQ{room}s", 0x0ABECEDA, room, len(data), name) + data

    body, index = chunk(b"ND2 FILE SIGNATURE CHUNK NAME01!", b"Ver2.1".ljust(64, b"\0")), b""
    for name, data in chunks.items():
        index += f"{name}!".encode() + struct.pack("<QQ", len(body), len(data))
        body += chunk(f"{name}!".encode(), data, 4072 if "DataSeq" in name else 32)
    index += b"ND2 CHUNK MAP SIGNATURE 0000001!" + struct.pack("<Q", len(body))
    return body + chunk(b"ND2 FILEMAP SIGNATURE NAME 0001!", index)


def lif_file(tzc, children=""):
    times, depths, _, height, width = tzc.shape
    axes = [(1, width, 4, 5e-7, "m"), (2, height, 3, 5e-7, "m"), (3, depths, 1, 2e-6, "m")]
    strides = np.ascontiguousarray(tzc).strides
    dimensions = "".join(
        f'<DimensionDescription DimID="{id}" NumberOfElements="{size}" Origin="0" Unit="{unit}" '
        f'Length="{step * (size - 1)}" BytesInc="{strides[axis]}" BitInc="0"/>'
        for id, size, axis, step, unit in [*axes, (4, times, 0, 30, "s")]
    )
    channels = "".join(
        f'<ChannelDescription DataType="0" ChannelTag="0" Resolution="{8 * tzc.itemsize}" '
        f'NameOfMeasuredQuantity="" Min="0" Max="255" Unit="" LUTName="{name}" '
        f'IsLUTInverted="0" BytesInc="{c * strides[2]}" BitInc="0"/>'
        for c, name in enumerate(["DAPI", "GFP"][: tzc.shape[2]])
    )
    xml = (
        f'<LMSDataContainerHeader Version="2"><Element Name="project"><Children>{children}'
        f'<Element Name="cells"><Data><Image><ImageDescription><Channels>{channels}</Channels>'
        f"<Dimensions>{dimensions}</Dimensions></ImageDescription></Image></Data>"
        f'<Memory Size="{tzc.nbytes}" MemoryBlockID="M"/></Element>'
        "</Children></Element></LMSDataContainerHeader>"
    )
    header = struct.pack("<IIBI", 0x70, 2 * len(xml) + 5, 0x2A, len(xml)) + xml.encode("utf-16-le")
    block = struct.pack("<IIBQBI", 0x70, 16, 0x2A, tzc.nbytes, 0x2A, 1) + b"M\0"
    return header + block + tzc.tobytes()


def lsm_file(tzc):
    """Channels are samples tagged as colours, and a thumbnail follows every page."""
    times, depths, channels, height, width = tzc.shape
    info = np.zeros((), tifffile.TIFF.CZ_LSMINFO[:33])
    values = {"X": width, "Y": height, "Z": depths, "Channels": channels, "Time": times}
    for name, value in {
        **{f"Dimension{axis}": size for axis, size in values.items()},
        **{"MagicNumber": 67127628, "StructureSize": info.nbytes, "ScanType": 6},
        **{"VoxelSizeX": 5e-7, "VoxelSizeY": 5e-7, "VoxelSizeZ": 2e-6, "TimeIntervall": 30},
    }.items():
        info[name] = value
    buffer = io.BytesIO()
    with tifffile.TiffWriter(buffer) as writer:
        for page in tzc.reshape(-1, channels, height, width):
            # The tag gets its true code last, since tifffile would mistake the file until then.
            tags = [(34411, "B", info.nbytes, info.tobytes())]
            writer.write(
                page,
                photometric="minisblack",
                planarconfig="separate",
                metadata=None,
                extratags=tags,
            )
            writer.write(
                np.zeros((3, 32, 32), "u1"), photometric="rgb", subfiletype=1, metadata=None
            )
    buffer.seek(0)
    with tifffile.TiffFile(buffer) as tiff:
        for page in list(tiff.pages):
            page.tags["PhotometricInterpretation"].overwrite(2)
            if 34411 in page.tags:
                buffer.seek(page.tags[34411].offset)
                buffer.write(struct.pack("<H", 34412))
            # Zeiss writes where to find two sizes, although they would fit in the tag.
            if (bits := page.tags["BitsPerSample"]).count == 2:
                end = buffer.seek(0, io.SEEK_END)
                buffer.write(struct.pack("<H", 8 * tzc.itemsize) * 2)
                buffer.seek(bits.offset + 8)
                buffer.write(struct.pack("<I", end))
    return buffer.getvalue()


def mrc_file(array, angstroms=(5000, 5000, 20_000)):
    with tempfile.TemporaryDirectory() as folder:
        mrcfile.write(path := Path(folder, "a.mrc"), array, voxel_size=angstroms)
        return path.read_bytes()


def big_endian_mrc(array):
    data = mrc_file(array)
    header = np.frombuffer(data, HEADER_DTYPE, 1).astype(HEADER_DTYPE.newbyteorder(">"))
    header["machst"] = [0x11, 0x11, 0, 0]
    return header.tobytes() + array.byteswap().tobytes()


def gatan_file(array, version=4, steps=((0.5, "µm"), (0.5, "µm"), (30.0, "s"))):
    def image(array, steps=()):
        axes = [{"Origin": 0.0, "Scale": scale, "Units": unit} for scale, unit in steps]
        data = dm3_image_utils.ndarray_to_imagedatadict(array)
        return {"ImageData": data | {"Calibrations": {"Dimension": axes[: array.ndim]}}}

    images = [image(np.zeros((32, 32, 4), "u1")), image(array, steps)]
    buffer = io.BytesIO()
    tags = {"ImageList": images, "Thumbnails": [{"ImageIndex": 0}]}
    parse_dm3.dm_write_header(buffer, version, tags)
    return buffer.getvalue()


def write_ome_zarr(group, tzc, **options):
    """Into a Zarr group, as version 0.4 or 0.5 to suit its format, with a level at half size."""
    tczyx = tzc.swapaxes(1, 2)
    for level in (0, 1):
        data = tczyx[..., :: level + 1, :: level + 1]
        group.create_array(str(level), data=data, **{"chunks": (1, 1, 1, 160, 160)} | options)
    axes = [{"name": "t", "type": "time", "unit": "minute"}, {"name": "c", "type": "channel"}]
    axes += [{"name": axis, "type": "space", "unit": "nanometer"} for axis in "zyx"]
    scales = [{"type": "scale", "scale": [0.5, 1, 2000, nm, nm]} for nm in (500, 1000)]
    levels = [{"path": str(i), "coordinateTransformations": [s]} for i, s in enumerate(scales)]
    ome = {
        "multiscales": [{"axes": axes, "datasets": levels}],
        "omero": {"channels": [{"label": name} for name in ("DAPI", "GFP")[: tzc.shape[2]]]},
    }
    group.attrs.update(ome if group.metadata.zarr_format == 2 else {"ome": ome})


def zipped(files, folder=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(folder + name), files[name])
    return buffer.getvalue()


def zarr_files(tzc, zarr_format=3, **options):
    store = {}
    write_ome_zarr(zarr.create_group(store, zarr_format=zarr_format), tzc, **options)
    return {name: value.to_bytes() for name, value in store.items()}


def one(plane):
    return plane[None, None, None]


# One grey plane in each, with pixels of 0.5 µm.
MAKERS = {
    "czi": lambda g: czi_file([(dim(g), {})]),
    "czi lzw": lambda g: czi_file([(dim(g), {})], 2),
    "czi jpeg xr": lambda g: czi_file([(dim(g), {})], 4),
    "czi zstd": lambda g: czi_file([(dim(g), {})], 5),
    "czi zstd, bytes apart": lambda g: czi_file([(dim(g), {})], 6),
    "czi mosaic": lambda g: czi_file(
        [(dim(g)[:, :200], {"X": -50, "M": 0}), (dim(g)[:, 150:], {"X": 100, "M": 1})]
    ),
    "nd2": lambda g: nd2_file(one(dim(g))),
    "nd2 lossless": lambda g: nd2_file(one(dim(g)), compression=0),
    "lif": lambda g: lif_file(one(dim(g))),
    "mrc": lambda g: mrc_file(dim(g)),
    "mrc big-endian float": lambda g: big_endian_mrc(dim(g).astype("f4")),
    "dm3": lambda g: gatan_file(dim(g), 3),
    "dm4": lambda g: gatan_file(dim(g).astype("f4")),
    "zarr 2, zipped folder": lambda g: zipped(zarr_files(one(dim(g)), 2), "cells.ome.zarr/"),
    "zarr 3, sharded": lambda g: zipped(zarr_files(one(dim(g)), shards=(1, 1, 1, 320, 320))),
}
