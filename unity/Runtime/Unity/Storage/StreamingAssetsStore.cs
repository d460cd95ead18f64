using System;
using System.IO;
using UnityEngine;

namespace Packhouse
{
    /// <summary>A shipped store in StreamingAssets. On Android, it is read where it lies, inside the APK.</summary>
    public sealed class StreamingAssetsStore : IShippedStore, IDisposable
    {
        private readonly IShippedStore _store;

        /// <summary>Names a folder in StreamingAssets, which need not exist. Call it on the main thread. It does not touch the disk.</summary>
        public StreamingAssetsStore(string folder)
        {
            string location = $"{Application.streamingAssetsPath}/{folder}".TrimEnd('/');
            if (ApkFolder.IsInApk(location))
            {
                _store = new ApkFolder(location);
            }
            else
            {
                _store = new FileShippedStore(location);
            }
        }

        /// <inheritdoc/>
        public Stream? OpenRead(string path) => _store.OpenRead(path);

        /// <summary>Returns a file's path, or on Android its <c>jar:file://</c> URL.</summary>
        public string Locate(string path) => _store.Locate(path);

        /// <summary>Closes the APK.</summary>
        public void Dispose() => (_store as IDisposable)?.Dispose();
    }
}
