using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading.Tasks;

namespace Packhouse.Unity.Tests
{
    /// <summary>An HTTP server on loopback whose answers a test writes byte for byte.</summary>
    public sealed class Server : IDisposable
    {
        private readonly TcpListener _listener = new(IPAddress.Loopback, 0);

        public Server()
        {
            _listener.Start();
            _ = Task.Run(AcceptAsync);
        }

        public string Url => $"http://{_listener.LocalEndpoint}";

        /// <summary>The text of each request, with its headers and body.</summary>
        public ConcurrentQueue<string> Requests { get; } = new();

        /// <summary>Gets a request's text and its connection, which is closed afterwards.</summary>
        public Action<string, Stream> Answer { get; set; } = AnswerFromKit;

        public static void AnswerFromKit(string request, Stream connection)
        {
            string path = request.Split(' ')[1];
            string? file = new[] { "first", "common" }.Select(folder => $"conformance/cdn/{folder}{path}").FirstOrDefault(File.Exists);
            if (file is not null)
            {
                Send(connection, 200, File.ReadAllBytes(file));
                return;
            }

            Send(connection, path == "/reports" ? 204 : 404, Array.Empty<byte>());
        }

        /// <summary>Sends a response. With a greater <paramref name="length"/> than the body's, it is unfinished.</summary>
        public static void Send(Stream connection, int status, byte[] body, string headers = "", int? length = null)
        {
            connection.Write(Encoding.ASCII.GetBytes($"HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length ?? body.Length}\r\n{headers}\r\n"));
            connection.Write(body);
        }

        /// <summary>Blocks until the client closes the connection.</summary>
        public static void Stall(Stream connection) => connection.ReadByte();

        public void Dispose() => _listener.Stop();

        private static string ReadRequest(Stream connection)
        {
            var reader = new StreamReader(connection);
            var text = new StringBuilder();
            char[] body = Array.Empty<char>();
            while (reader.ReadLine() is { Length: > 0 } line)
            {
                text.Append(line).Append('\n');
                if (line.Split(": ") is { Length: 2 } header && header[0] == "Content-Length")
                {
                    body = new char[int.Parse(header[1], provider: null)];
                }
            }

            reader.ReadBlock(body, 0, body.Length);
            return text.Append(body).ToString();
        }

        private async Task AcceptAsync()
        {
            while (true)
            {
                TcpClient client = await _listener.AcceptTcpClientAsync();
                _ = Task.Factory.StartNew(() => Serve(client), TaskCreationOptions.LongRunning);
            }
        }

        private void Serve(TcpClient client)
        {
            using (client)
            {
                string request = ReadRequest(client.GetStream());
                Requests.Enqueue(request);
                Answer(request, client.GetStream());
            }
        }
    }
}
