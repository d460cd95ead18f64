using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse.Tests
{
    public sealed class HttpTransportTests
    {
        private const int BodyBytes = 20_000;

        [Test]
        public async Task AResponseThatIsDisposedHalfWayStopsUsingTheLine()
        {
            var listener = new TcpListener(IPAddress.Loopback, 0);
            listener.Start();
            using var transport = new HttpTransport();
            var request = new TransportRequest($"http://{listener.LocalEndpoint}/file");
            Task<TransportResponse> sending = transport.SendAsync(request, CancellationToken.None);
            using TcpClient connection = await listener.AcceptTcpClientAsync();
            listener.Stop();
            NetworkStream server = connection.GetStream();
            await server.WriteAsync(Encoding.ASCII.GetBytes($"HTTP/1.1 200 OK\r\nContent-Length: {BodyBytes}\r\n\r\n"));
            await server.WriteAsync(new byte[BodyBytes / 2]);

            (await sending).Dispose();

            // A client that takes the rest of the body keeps the connection open for its next request.
            Task closing = SendRestAndWaitForCloseAsync(server);
            Assert.AreSame(closing, await Task.WhenAny(closing, Task.Delay(TimeSpan.FromSeconds(20))));
        }

        private static async Task SendRestAndWaitForCloseAsync(NetworkStream server)
        {
            try
            {
                await server.WriteAsync(new byte[BodyBytes / 2]);
                await server.CopyToAsync(Stream.Null);
            }
            catch (IOException)
            {
                // The client has reset the connection.
            }
        }
    }
}
