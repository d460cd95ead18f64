using System;

namespace UnityEngine.Networking
{
    public class UploadHandler
    {
        public string contentType { get; set; }

        internal byte[] Data { get; set; }
    }

    public sealed class UploadHandlerRaw : UploadHandler
    {
        public UploadHandlerRaw(byte[] data) => Data = data;
    }

    public class DownloadHandler
    {
        internal byte[] Buffer { get; set; }

        /// <summary>The text of the local file that was requested.</summary>
        internal string FileText { get; set; }

        internal bool Deliver(int length) => ReceiveData(Buffer, length);

        protected virtual bool ReceiveData(byte[] data, int dataLength) => true;
    }

    public class DownloadHandlerScript : DownloadHandler
    {
        public DownloadHandlerScript(byte[] preallocatedBuffer) => Buffer = preallocatedBuffer;
    }

    public sealed class DownloadHandlerTexture : DownloadHandler
    {
        public static Texture2D GetContent(UnityWebRequest www) => www.downloadHandler.FileText == "PNG" ? new Texture2D() : null;
    }

    public sealed class DownloadHandlerAudioClip : DownloadHandler
    {
        internal AudioType Type { get; set; }

        public static AudioClip GetContent(UnityWebRequest www)
        {
            var handler = (DownloadHandlerAudioClip)www.downloadHandler;
            return new AudioClip { loadState = handler.FileText == handler.Type.ToString() ? AudioDataLoadState.Loaded : AudioDataLoadState.Failed };
        }
    }

    public static class UnityWebRequestTexture
    {
        public static UnityWebRequest GetTexture(Uri uri, bool nonReadable) =>
            new(uri.OriginalString, "GET") { downloadHandler = new DownloadHandlerTexture() };
    }

    public static class UnityWebRequestMultimedia
    {
        public static UnityWebRequest GetAudioClip(Uri uri, AudioType audioType) =>
            new(uri.OriginalString, "GET") { downloadHandler = new DownloadHandlerAudioClip { Type = audioType } };
    }
}
