using System;
using System.Globalization;
using System.IO;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Makes one attempt at a file of the CDN. The bytes that it delivers are not yet verified.</summary>
    internal static class Cdn
    {
        private const int MaxBufferBytes = 64 * 1024;

        private static readonly Regex ContentRange = new(@"\Abytes ([0-9]{1,16})-");

        /// <summary>Fetches what <paramref name="file"/> lacks of a file, and writes it there.</summary>
        /// <param name="app">The app that asks.</param>
        /// <param name="path">The file's path on the CDN.</param>
        /// <param name="maxBytes">The file's cap.</param>
        /// <param name="file">What earlier attempts received. It is left empty if the server cannot continue from there.</param>
        /// <param name="onReceived">Is told the length of <paramref name="file"/> whenever that changes.</param>
        /// <param name="cancellation">Stops the attempt.</param>
        /// <exception cref="UnavailableException">The attempt failed. What it received is in <paramref name="file"/>.</exception>
        /// <exception cref="InvalidContentException">The answer passed the cap.</exception>
        public static async Task GetAsync(
            App app, string path, long maxBytes, Stream file, Action<long> onReceived, CancellationToken cancellation)
        {
            var request = new TransportRequest(app.Config.Cdn + path);
            long askedOffset = 0;
            if (file.Length > 0 && (app.Transport.CanRefuseCompression || CdnPaths.IsAsset(path)))
            {
                askedOffset = file.Length;
                request.Headers["Range"] = FormattableString.Invariant($"bytes={askedOffset}-");
            }

            using var exchange = new Exchange(path, app.Limits.StallTimeout, cancellation);
            TransportResponse response = await exchange.SendAsync(app, request);
            long? offset = FindBodyOffset(response, exchange.IsEncoded, path, askedOffset);
            long length = offset ?? 0;
            if (length < file.Length)
            {
                file.SetLength(length);
            }

            file.Position = length;
            onReceived(length);
            if (offset is null)
            {
                return;
            }

            // One byte past the cap is enough to show that the answer is too long.
            byte[] buffer = new byte[Math.Min(maxBytes + 1, MaxBufferBytes)];
            int count;
            while ((count = await exchange.ReadAsync(buffer)) > 0)
            {
                length += count;
                if (length > maxBytes)
                {
                    throw new InvalidContentException($"{path} is longer than it may be");
                }

                file.Write(buffer, 0, count);
                onReceived(length);
            }
        }

        /// <summary>Returns where in the file the body begins, or null if the server refused the range or sent a useless one.</summary>
        private static long? FindBodyOffset(TransportResponse response, bool isEncoded, string path, long askedOffset)
        {
            if (response.Status == 200)
            {
                return 0;
            }

            Match range = ContentRange.Match(response.ContentRange ?? "");
            if (response.Status == 206 && range.Success && !isEncoded)
            {
                long offset = long.Parse(range.Groups[1].Value, CultureInfo.InvariantCulture);
                if (offset <= askedOffset)
                {
                    return offset;
                }
            }

            if (response.Status is 206 or 416 && askedOffset > 0)
            {
                return null;
            }

            // S3 answers 403 for a missing file when listing is not allowed.
            throw new UnavailableException($"{path}: the CDN answered {response.Status}", isMissing: response.Status is 403 or 404 or 410);
        }
    }
}
