using System;
using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>One HTTP request. <see cref="PhoneOptions.OnRequest"/> may change its URL and its headers.</summary>
    public sealed class TransportRequest
    {
        /// <summary>Makes a GET, or a POST if it has a body.</summary>
        public TransportRequest(string url, byte[]? body = null)
        {
            Url = url;
            Body = body;
        }

        /// <summary>The absolute URL.</summary>
        public string Url { get; set; }

        /// <summary>The headers to send. They include <c>Range</c> when the phone resumes a download.</summary>
        public IDictionary<string, string> Headers { get; } = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);

        /// <summary>The body to POST as <c>application/json</c>, or null for a GET.</summary>
        public byte[]? Body { get; }
    }
}
