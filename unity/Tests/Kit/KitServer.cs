using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading.Tasks;

namespace Packhouse.Kit
{
    /// <summary>Serves the kit's CDN folders on 127.0.0.1, as "Running a case" in the kit's README says.</summary>
    internal sealed class KitServer : IDisposable
    {
        private const string LengthHeader = "Content-Length:";

        private readonly TcpListener _listener = new(IPAddress.Loopback, port: 0);
        private readonly IShippedStore _kit;
        private readonly IReadOnlyList<string>? _folders;
        private readonly IReadOnlyList<string> _missing;

        /// <param name="kit">The kit's files.</param>
        /// <param name="folders">The folders to serve before <c>common</c>, or null to hang up on every GET.</param>
        /// <param name="missing">The beginnings of the paths that get a 404.</param>
        public KitServer(IShippedStore kit, IReadOnlyList<string>? folders, IReadOnlyList<string> missing)
        {
            _kit = kit;
            _folders = folders;
            _missing = missing;
            _listener.Start();
            Url = $"http://{_listener.LocalEndpoint}";
            _ = Task.Run(AcceptAsync);
        }

        public string Url { get; }

        /// <summary>The path of each GET, with no leading slash.</summary>
        public ConcurrentQueue<string> Requests { get; } = new();

        /// <summary>The body of each POST to <c>/reports</c>.</summary>
        public ConcurrentQueue<JsonValue> Reports { get; } = new();

        public void Dispose() => _listener.Stop();

        private static async Task<string> ReadHeadersAndBodyAsync(StreamReader request)
        {
            int length = 0;
            while (await request.ReadLineAsync() is { Length: > 0 } header)
            {
                if (header.StartsWith(LengthHeader, StringComparison.OrdinalIgnoreCase))
                {
                    length = int.Parse(header.Substring(LengthHeader.Length), CultureInfo.InvariantCulture);
                }
            }

            // A report is ASCII, so its bytes and its characters are the same in number.
            char[] body = new char[length];
            if (length > 0)
            {
                await request.ReadBlockAsync(body, 0, length);
            }

            return new string(body);
        }

        private static async Task WriteAsync(Stream connection, string status, byte[] body)
        {
            string headers = FormattableString.Invariant($"HTTP/1.1 {status}\r\n{LengthHeader} {body.Length}\r\nConnection: close\r\n\r\n");
            await connection.WriteAsync(Encoding.ASCII.GetBytes(headers).Concat(body).ToArray());
        }

        private async Task AcceptAsync()
        {
            try
            {
                while (true)
                {
                    TcpClient client = await _listener.AcceptTcpClientAsync();
                    _ = Task.Run(() => AnswerAsync(client));
                }
            }
            catch (Exception error) when (error is InvalidOperationException or SocketException)
            {
                // The server was disposed.
            }
        }

        private async Task AnswerAsync(TcpClient client)
        {
            using TcpClient closer = client;
            NetworkStream connection = client.GetStream();
            using var request = new StreamReader(connection, Encoding.ASCII);
            string[] words = (await request.ReadLineAsync() ?? "").Split(' ');
            string body = await ReadHeadersAndBodyAsync(request);
            if (words[0] == "POST" && words[1] == "/reports")
            {
                Reports.Enqueue(JsonValue.Parse(body));
                await WriteAsync(connection, "204 No Content", Array.Empty<byte>());
            }
            else if (words[0] == "GET")
            {
                await AnswerGetAsync(connection, words[1].Substring(1));
            }
        }

        private async Task AnswerGetAsync(Stream connection, string path)
        {
            Requests.Enqueue(path);
            if (_folders is null)
            {
                return;
            }

            byte[]? file = _folders.Append("common")
                .Select(folder => Disk.TryRead(_kit.OpenRead, $"cdn/{folder}/{path}"))
                .FirstOrDefault(bytes => bytes is not null);
            if (file is null || _missing.Any(start => path.StartsWith(start, StringComparison.Ordinal)))
            {
                await WriteAsync(connection, "404 Not Found", Array.Empty<byte>());
            }
            else
            {
                await WriteAsync(connection, "200 OK", file);
            }
        }
    }
}
