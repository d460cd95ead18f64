using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;

namespace Packhouse
{
    /// <summary>Reads a folder inside an installed Android app. Threads may share it.</summary>
    /// <remarks>
    /// An APK is a ZIP file, and is read as one. UnityWebRequest could read it too, but would hold each file whole in memory,
    /// and make the phone wait for the main thread at every file.
    /// </remarks>
    internal sealed class ApkFolder : IShippedStore, IDisposable
    {
        private const string Scheme = "jar:file://";
        private const string Separator = "!/";

        // The entries of a ZipArchive share one file position, so every use of an archive holds this.
        private readonly object _mutex = new();
        private readonly string _url;
        private readonly string _apk;
        private readonly string _folder;
        private ZipArchive? _archive;
        private bool _hasSearched;

        /// <param name="url">Such as <c>jar:file:///data/app/game/base.apk!/assets/Packhouse</c>.</param>
        public ApkFolder(string url)
        {
            int separator = url.IndexOf(Separator, StringComparison.Ordinal);
            _url = url;
            _apk = url[Scheme.Length..separator];
            _folder = url[(separator + Separator.Length)..] + "/";
        }

        public static bool IsInApk(string location) => location.StartsWith(Scheme, StringComparison.Ordinal);

        public Stream? OpenRead(string path) => UseArchive(() =>
        {
            if (!_hasSearched)
            {
                _archive = OpenArchive();
                _hasSearched = true;
            }

            ZipArchiveEntry? entry = _archive?.GetEntry(_folder + path);
            return entry is null ? null : new EntryStream(this, entry.Open());
        });

        public string Locate(string path) => $"{_url}/{path}";

        public void Dispose()
        {
            lock (_mutex)
            {
                _hasSearched = true;
                _archive?.Dispose();
            }
        }

        /// <summary>Opens the APK that has the folder, or returns null.</summary>
        private ZipArchive? OpenArchive()
        {
            foreach (string apk in FindApks())
            {
                var archive = new ZipArchive(File.OpenRead(apk), ZipArchiveMode.Read);
                if (archive.Entries.Any(entry => entry.FullName.StartsWith(_folder, StringComparison.Ordinal)))
                {
                    return archive;
                }

                archive.Dispose();
            }

            return null;
        }

        private IEnumerable<string> FindApks()
        {
            yield return _apk;

            // Google Play installs an install-time asset pack as a split APK beside the base.
            foreach (string split in Directory.GetFiles(Path.GetDirectoryName(_apk), "split_*.apk"))
            {
                yield return split;
            }
        }

        /// <summary>Runs work under the lock, and reports any trouble as the <see cref="IOException"/> that a phone expects.</summary>
        private T UseArchive<T>(Func<T> work)
        {
            try
            {
                lock (_mutex)
                {
                    return work();
                }
            }
            catch (Exception error) when (error is InvalidDataException or UnauthorizedAccessException or ObjectDisposedException)
            {
                throw new IOException($"{_url} cannot be read: {error.Message}", error);
            }
        }

        private sealed class EntryStream : ReadOnlyStream
        {
            private readonly ApkFolder _owner;
            private readonly Stream _entry;

            public EntryStream(ApkFolder owner, Stream entry)
            {
                _owner = owner;
                _entry = entry;
            }

            public override int Read(byte[] buffer, int offset, int count) => _owner.UseArchive(() => _entry.Read(buffer, offset, count));

            protected override void Dispose(bool disposing)
            {
                _entry.Dispose();
                base.Dispose(disposing);
            }
        }
    }
}
