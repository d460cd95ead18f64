using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using FakeUnity;

namespace UnityEngine.Networking
{
    public class UnityWebRequestAsyncOperation : AsyncOperation
    {
    }

    /// <summary>Makes real requests in the way that Unity documents.</summary>
    /// <remarks>It downloads on a worker with no pause, asks for gzip and undoes it, and calls its handler on the main thread.</remarks>
    public class UnityWebRequest : IDisposable
    {
        private static readonly HttpClient Following = new(new HttpClientHandler { UseProxy = false });
        private static readonly HttpClient NotFollowing = new(new HttpClientHandler { UseProxy = false, AllowAutoRedirect = false });

        private readonly Player _player = Player.Main;
        private readonly CancellationTokenSource _aborted = new();
        private readonly UnityWebRequestAsyncOperation _operation = new();
        private readonly Dictionary<string, string> _requestHeaders = new();
        private readonly Dictionary<string, string> _responseHeaders = new(StringComparer.OrdinalIgnoreCase);
        private readonly string _url;
        private readonly string _method;
        private Result _result;
        private long _responseCode;

        public UnityWebRequest(string url, string method)
        {
            _url = url;
            _method = method;
            _player.Requests.Add(this);
        }

        public enum Result { InProgress, Success, ConnectionError, ProtocolError, DataProcessingError }

        public DownloadHandler downloadHandler { get; set; }

        public UploadHandler uploadHandler { get; set; }

        public int redirectLimit { get; set; } = 32;

        public bool useHttpContinue { get; set; } = true;

        public string error { get; private set; }

        public Result result => Usable()._result;

        public long responseCode => Usable()._responseCode;

        public string GetResponseHeader(string name) => Usable()._responseHeaders.GetValueOrDefault(name);

        public void SetRequestHeader(string name, string value)
        {
            if (value.Any(char.IsControl))
            {
                throw new InvalidOperationException("Header value contains invalid characters");
            }

            Usable()._requestHeaders[name] = value;
        }

        public UnityWebRequestAsyncOperation SendWebRequest()
        {
            if (!Usable()._url.StartsWith("http"))
            {
                ReadLocalFile();
            }
            else if (_player.AllowsHttp)
            {
                _ = Task.Run(DownloadAsync);
            }
            else
            {
                throw new InvalidOperationException("Insecure connection not allowed");
            }

            return _operation;
        }

        public void Abort() => Usable().Finish(Result.ConnectionError, "Request aborted");

        public void Dispose()
        {
            _aborted.Cancel();
            Player.Main.Requests.Remove(this);
        }

        private UnityWebRequest Usable() => Player.Main.Requests.Contains(this) ? this : throw new ObjectDisposedException(_url);

        private void ReadLocalFile()
        {
            try
            {
                downloadHandler.FileText = LocalFile.Read(_url);
                Finish(Result.Success, null);
            }
            catch (IOException)
            {
                Finish(Result.ProtocolError, "HTTP/1.1 404 Not Found");
            }
        }

        private async Task DownloadAsync()
        {
            try
            {
                HttpRequestMessage message = MakeMessage();
                ServicePointManager.FindServicePoint(message.RequestUri).ConnectionLimit = 256;
                HttpClient client = redirectLimit == 0 ? NotFollowing : Following;
                using HttpResponseMessage response = await client.SendAsync(message, HttpCompletionOption.ResponseHeadersRead, _aborted.Token);
                using CancellationTokenRegistration abort = _aborted.Token.Register(() => Task.Run(response.Dispose));
                int status = (int)response.StatusCode;
                var headers = response.Content.Headers.ToDictionary(header => header.Key, header => header.Value.First());
                _player.Post(() => RecordHeaders(status, headers));
                if (status is >= 300 and < 400)
                {
                    throw new IOException("Redirect limit exceeded");
                }

                await PassBodyAsync(response.Content);
                _player.Post(() => Finish(status < 400 ? Result.Success : Result.ProtocolError, status < 400 ? null : $"HTTP/1.1 {status}"));
            }
            catch (Exception failure)
            {
                _player.Post(() => Finish(Result.ConnectionError, failure.Message));
            }
        }

        private HttpRequestMessage MakeMessage()
        {
            var message = new HttpRequestMessage(new HttpMethod(_method), _url);
            if (uploadHandler is not null)
            {
                message.Content = new ByteArrayContent(uploadHandler.Data);
                message.Content.Headers.Add("Content-Type", uploadHandler.contentType);
            }

            foreach ((string name, string value) in _requestHeaders.Where(header => header.Key != "Accept-Encoding"))
            {
                message.Headers.Add(name, value);
            }

            message.Headers.Add("Accept-Encoding", "gzip");
            return message;
        }

        private async Task PassBodyAsync(HttpContent content)
        {
            long? missing = content.Headers.ContentLength;
            Stream body = await content.ReadAsStreamAsync();
            if (content.Headers.ContentEncoding.Contains("gzip"))
            {
                body = new GZipStream(body, CompressionMode.Decompress);
                missing = null;
            }

            byte[] buffer = new byte[downloadHandler.Buffer.Length];
            int count;
            while ((count = await body.ReadAsync(buffer, 0, buffer.Length, _aborted.Token)) > 0)
            {
                byte[] piece = buffer.AsSpan(0, count).ToArray();
                _player.Post(() => Deliver(piece));
                missing -= count;
            }

            if (missing > 0)
            {
                throw new IOException("Transferred a partial file");
            }
        }

        private void RecordHeaders(int status, Dictionary<string, string> headers)
        {
            _responseCode = status;
            foreach ((string name, string value) in headers)
            {
                _responseHeaders[name] = value;
            }
        }

        private void Deliver(byte[] piece)
        {
            if (_aborted.IsCancellationRequested)
            {
                return;
            }

            piece.CopyTo(downloadHandler.Buffer, 0);
            if (!downloadHandler.Deliver(piece.Length))
            {
                Finish(Result.ConnectionError, "Failed to receive data");
            }
        }

        private void Finish(Result outcome, string problem)
        {
            if (_result == Result.InProgress)
            {
                _result = outcome;
                error = problem;
                _aborted.Cancel();
                _operation.CompleteSoon();
            }
        }
    }
}
