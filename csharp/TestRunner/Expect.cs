using System;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse
{
    /// <summary>The assertions on tasks that NUnit 2.6 lacks.</summary>
    internal static class Expect
    {
        /// <summary>Returns the error with which a task ends, and fails the test if there is none.</summary>
        public static async Task<TError> ErrorAsync<TError>(Task task)
            where TError : Exception
        {
            try
            {
                await task;
            }
            catch (TError error)
            {
                return error;
            }

            throw new AssertionException($"Expected a {typeof(TError).Name}.");
        }
    }
}
