using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>The patches that one check may use in place of downloading files. Thread-safe.</summary>
    /// <remarks>
    /// A patch is fetched when the first file that it may build is needed, with one attempt, and is never stored.
    /// Whatever goes wrong with it is no error: the file is then downloaded whole.
    /// </remarks>
    internal sealed class Patches
    {
        private readonly StoreFiles _files;
        private readonly Func<string, long, Task<byte[]>> _fetchOnce;
        private readonly ConcurrentDictionary<string, PatchRef> _refByPath = new();
        private readonly Dictionary<string, Task<Patch?>> _downloadByHash = new();
        private readonly ConcurrentDictionary<string, byte[]> _envelopeByPath = new();

        // The store keeps no content list and no kill list. These are written again from the state, by path.
        private readonly ConcurrentDictionary<string, byte[]> _oldLists = new();

        /// <param name="files">The store's files, which are the bases.</param>
        /// <param name="fetchOnce">Makes one attempt to download the file at a path, of at most so many bytes.</param>
        public Patches(StoreFiles files, Func<string, long, Task<byte[]>> fetchOnce)
        {
            _files = files;
            _fetchOnce = fetchOnce;
        }

        /// <summary>Says that a file should be tried from this patch first. With no patch, does nothing.</summary>
        public void Expect(PatchRef? patchRef, string path)
        {
            if (patchRef is not null)
            {
                _refByPath[path] = patchRef;
            }
        }

        /// <summary>Frees the memory of patches whose files are all stored.</summary>
        public void Release(IEnumerable<PatchRef?> patchRefs)
        {
            lock (_downloadByHash)
            {
                foreach (PatchRef patchRef in patchRefs.OfType<PatchRef>())
                {
                    _downloadByHash.Remove(patchRef.Hash);
                }
            }
        }

        /// <summary>Chooses and expects the patch from the phone's list to a new one. Returns it, or null.</summary>
        /// <param name="list">The new list.</param>
        /// <param name="old">The phone's list.</param>
        /// <param name="lastNamed">
        /// The list in the head that the phone had before. It gives the version of <paramref name="old"/>, unless an
        /// earlier check stopped before it had that list. Then the longest patch is taken.
        /// </param>
        public PatchRef? ExpectList(ListFile list, byte[] old, ListFile? lastNamed)
        {
            string oldHash = Hashes.Of(old);
            List<ListPatchRef> shortestFirst = list.Patches.OrderByDescending(patch => patch.Since).ToList();
            PatchRef? patchRef = shortestFirst.LastOrDefault();
            if (lastNamed is not null && lastNamed.Hash == oldHash)
            {
                patchRef = shortestFirst.FirstOrDefault(patch => patch.Since <= lastNamed.Version);
            }

            _oldLists[CdnPaths.List(oldHash)] = old;
            Expect(patchRef, list.Path);
            return patchRef;
        }

        /// <summary>Returns the envelope at a path, if the list's patch carries it. Its hash is checked.</summary>
        public byte[]? FindEnvelope(string path) => _envelopeByPath.TryGetValue(path, out byte[]? envelope) ? envelope : null;

        /// <summary>Returns the file at a path with its size and hash checked, or null if no patch gives it.</summary>
        public async Task<byte[]?> BuildAsync(string path, long size)
        {
            if (!_refByPath.TryGetValue(path, out PatchRef? patchRef))
            {
                return null;
            }

            Patch? patch = await DownloadOnceAsync(patchRef);
            if (patch is null)
            {
                return null;
            }

            // A base is the same kind of file as its result.
            string result = CdnPaths.HashIn(path);
            byte[]? bytes = TryBuild(patch, result, hash => ReadBase(path.Replace(result, hash)));
            if (bytes is null || bytes.Length != size || Hashes.Of(bytes) != result)
            {
                return null;
            }

            return bytes;
        }

        private static byte[]? TryBuild(Patch patch, string result, Func<string, byte[]?> readBase)
        {
            try
            {
                lock (patch)
                {
                    return patch.Build(result, readBase);
                }
            }
            catch (InvalidContentException)
            {
                return null;
            }
        }

        private byte[]? ReadBase(string path) => _oldLists.TryGetValue(path, out byte[]? list) ? list : _files.Read(path);

        private Task<Patch?> DownloadOnceAsync(PatchRef patchRef)
        {
            lock (_downloadByHash)
            {
                if (!_downloadByHash.TryGetValue(patchRef.Hash, out Task<Patch?>? download))
                {
                    download = DownloadAsync(patchRef);
                    _downloadByHash.Add(patchRef.Hash, download);
                }

                return download;
            }
        }

        /// <summary>Returns the patch, or null if it is missing or bad.</summary>
        private async Task<Patch?> DownloadAsync(PatchRef patchRef)
        {
            try
            {
                byte[] bytes = await _fetchOnce(CdnPaths.Patch(patchRef.Hash), patchRef.Size);
                if (Hashes.Of(bytes) != patchRef.Hash)
                {
                    return null;
                }

                var patch = new Patch(bytes);
                if (patchRef is ListPatchRef)
                {
                    foreach (byte[] envelope in patch.Envelopes)
                    {
                        _envelopeByPath[CdnPaths.Envelope(Hashes.Of(envelope))] = envelope;
                    }
                }

                return patch;
            }
            catch (Exception error) when (error is UnavailableException or InvalidContentException)
            {
                return null;
            }
        }
    }
}
